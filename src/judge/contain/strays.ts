import { readdir, readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';

/** Set to a random value for each run, and inherited by all that the run starts. */
export const MARK_VARIABLE = 'PRODUCT_BFF_RUN';
const MAX_ROUNDS = 20;

async function marked(mark: string): Promise<number[]> {
  const names = await readdir('/proc').catch(() => []);
  const found: number[] = [];
  for (const name of names.filter((entry) => /^\d+$/.test(entry))) {
    const environment = await readFile(`/proc/${name}/environ`).catch(() => undefined);
    if (environment?.includes(`${MARK_VARIABLE}=${mark}\0`)) found.push(Number(name));
  }
  return found;
}

/** Ends a run's daemons. They have left its process tree, so only the mark still shows whose they are. */
export async function endStrays(mark: string): Promise<void> {
  // A process may fork between being listed and being killed.
  for (let round = 0; round < MAX_ROUNDS; round += 1) {
    const pids = await marked(mark);
    if (pids.length === 0) return;
    for (const pid of pids) {
      try {
        process.kill(pid, 'SIGKILL');
      } catch {
        // It has ended since it was listed.
      }
    }
    await sleep(20);
  }
}
