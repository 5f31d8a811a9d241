import type { Trial } from './trial';

/** A setup changes its folder, so it must not overlap another run there. */
function clash(a: Trial, b: Trial): boolean {
  return a.sharesFolderWith(b.launch) && (a.launch.setup ?? b.launch.setup) !== undefined;
}

/** Works through the trials, up to `jobs` at a time. It ends only when all that it began has ended. */
export async function schedule(
  trials: Trial[],
  jobs: number,
  work: (trial: Trial) => Promise<void>,
): Promise<void> {
  const waiting = [...trials];
  const running = new Map<Trial, Promise<void>>();
  try {
    while (waiting.length > 0 || running.size > 0) {
      const isFree = (trial: Trial): boolean => ![...running.keys()].some((other) => clash(trial, other));
      const next = running.size < jobs ? waiting.find(isFree) : undefined;
      if (next) {
        waiting.splice(waiting.indexOf(next), 1);
        running.set(next, work(next));
      } else {
        running.delete(await Promise.race([...running].map(([trial, done]) => done.then(() => trial))));
      }
    }
  } finally {
    await Promise.allSettled(running.values());
  }
}
