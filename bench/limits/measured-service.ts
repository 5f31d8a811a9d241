import { eventually } from '../../test/support/eventually';
import { startServiceProcess } from '../../test/support/service-process';
import { usageOf } from '../process-usage';

export interface MeasuredService extends ReturnType<typeof usageOf> {
  url: string;
  /** From the start of the process to the first 200 from `/ready`. */
  readyMs: number;
}

/** Runs the service for as long as `use` takes, then ends it as `kill -9` does. */
export async function withService<T>(
  settings: NodeJS.ProcessEnv,
  use: (service: MeasuredService) => Promise<T>,
): Promise<T> {
  const startedAtMs = performance.now();
  const service = await startServiceProcess(settings);
  const kill = () => service.child.kill('SIGKILL');
  process.once('exit', kill);
  // It logs as it does by default, but the lines are not kept.
  service.child.stdout.removeAllListeners('data').resume();
  try {
    await eventually(async () => {
      const answer = await fetch(`${service.url}/ready`);
      if (!answer.ok) throw new Error(`The service is not ready: ${await answer.text()}`);
    }, 60_000);
    const readyMs = performance.now() - startedAtMs;
    return await use({ url: service.url, readyMs, ...usageOf(service.child.pid!) });
  } finally {
    process.off('exit', kill);
    await service.stop('SIGKILL');
  }
}
