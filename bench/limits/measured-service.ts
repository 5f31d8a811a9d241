import { readFileSync } from 'node:fs';
import { eventually } from '../../test/support/eventually';
import { startServiceProcess } from '../../test/support/service-process';

/** Linux reports CPU time in hundredths of a second. */
const TICK_MS = 10;

export type MeasuredService = Parameters<Parameters<typeof withService>[1]>[0];

/** Runs the service for as long as `use` takes, then ends it as `kill -9` does. Its figures come from /proc. */
export async function withService<T>(
  settings: NodeJS.ProcessEnv,
  use: (service: {
    url: string;
    /** From the start of the process to the first 200 from `/ready`. */
    readyMs: number;
    residentMiB: () => number;
    peakMiB: () => number;
    cpuMs: () => number;
  }) => Promise<T>,
): Promise<T> {
  const startedAtMs = performance.now();
  const service = await startServiceProcess(settings);
  const kill = () => service.child.kill('SIGKILL');
  process.once('exit', kill);
  // It logs as it does by default, but the lines are not kept.
  service.child.stdout.removeAllListeners('data').resume();
  const proc = (file: string) => readFileSync(`/proc/${service.child.pid}/${file}`, 'utf8');
  const mebibytes = (field: string) =>
    Number(new RegExp(`${field}:\\s+(\\d+)`).exec(proc('status'))?.[1]) / 1024;
  try {
    await eventually(async () => {
      const answer = await fetch(`${service.url}/ready`);
      if (!answer.ok) throw new Error(`The service is not ready: ${await answer.text()}`);
    }, 60_000);
    return await use({
      url: service.url,
      readyMs: performance.now() - startedAtMs,
      residentMiB: () => mebibytes('VmRSS'),
      peakMiB: () => mebibytes('VmHWM'),
      cpuMs() {
        const [user, system] = proc('stat').split(') ')[1].split(' ').slice(11).map(Number);
        return (user + system) * TICK_MS;
      },
    });
  } finally {
    process.off('exit', kill);
    await service.stop('SIGKILL');
  }
}
