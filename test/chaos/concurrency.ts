import pLimit from 'p-limit';

/** Unlike `Promise.all`, it leaves nothing running behind an error. */
export async function allOrFirstError(work: Promise<unknown>[]): Promise<void> {
  await Promise.allSettled(work);
  await Promise.all(work);
}

export function inParallel<T>(
  items: T[],
  atOnce: number,
  work: (item: T) => Promise<unknown>,
): Promise<void> {
  const limit = pLimit(atOnce);
  return allOrFirstError(items.map((item) => limit(work, item)));
}
