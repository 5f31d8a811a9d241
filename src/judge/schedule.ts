import type { RunJudge } from './run-judge';

/** A setup changes its folder, so it must not overlap another run there. */
function clash(a: RunJudge, b: RunJudge): boolean {
  return a.sharesFolderWith(b.launch) && (a.launch.setup ?? b.launch.setup) !== undefined;
}

/** Works through the judges, up to `jobs` at a time. It ends only when all that it began has ended. */
export async function schedule(
  judges: RunJudge[],
  jobs: number,
  work: (judge: RunJudge) => Promise<void>,
): Promise<void> {
  const waiting = [...judges];
  const running = new Map<RunJudge, Promise<void>>();
  try {
    while (waiting.length > 0 || running.size > 0) {
      const isFree = (judge: RunJudge): boolean => ![...running.keys()].some((other) => clash(judge, other));
      const next = running.size < jobs ? waiting.find(isFree) : undefined;
      if (next) {
        waiting.splice(waiting.indexOf(next), 1);
        running.set(next, work(next));
      } else {
        running.delete(await Promise.race([...running].map(([judge, done]) => done.then(() => judge))));
      }
    }
  } finally {
    await Promise.allSettled(running.values());
  }
}
