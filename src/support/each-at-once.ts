import pLimit from 'p-limit';

/** Works through the items, `jobs` at a time. After a failure it starts no more, and waits for those under way. */
export async function eachAtOnce<T>(
  items: T[],
  jobs: number,
  work: (item: T) => Promise<void>,
): Promise<void> {
  const limit = pLimit(jobs);
  const errors: unknown[] = [];
  const attempt = async (item: T): Promise<void> => {
    if (errors.length === 0) await work(item).catch((error: unknown) => errors.push(error));
  };
  await Promise.all(items.map((item) => limit(attempt, item)));
  if (errors.length > 0) throw errors[0];
}
