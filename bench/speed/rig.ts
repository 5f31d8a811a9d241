import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';

/** The server under test has the first core to itself. */
export const SERVER_CORE = '0';

export type Rig = Awaited<ReturnType<typeof startRig>>;

/** Starts the dependencies. They, wrk and all else that this process starts share the other cores. */
export async function startRig() {
  if (availableParallelism() < 2) throw new Error('The benchmark needs two cores.');
  execFileSync('taskset', ['-acp', `1-${availableParallelism() - 1}`, String(process.pid)]);
  const child = fork(join(__dirname, 'dependencies.js'), { execArgv: [] });
  const [settings] = await once(child, 'message');
  const ask = async (message: object) => {
    child.send(message);
    return (await once(child, 'message'))[0];
  };
  return {
    settings: settings as Record<string, string>,
    delayBy: (delayMs: number) => ask({ delayMs }),
    records: async (): Promise<number> => (await ask({})).records,
    close: () => child.disconnect(),
  };
}
