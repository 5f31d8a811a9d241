import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { BIN } from '../../test/support/cli';
import { eventually } from '../../test/support/eventually';
import { startServiceProcess } from '../../test/support/service-process';
import { usageOf } from '../process-usage';

export interface MemorySample {
  atMs: number;
  mebibytes: number;
}

export interface MeasuredService extends ReturnType<typeof usageOf> {
  url: string;
  /** From the start of the process to the first 200 from `/ready`. */
  readyMs: number;
  /** What the heap held after each full collection. */
  liveHeap: MemorySample[];
}

/** Runs the service for as long as `use` takes, then ends it as `kill -9` does. */
export async function withService<T>(
  settings: NodeJS.ProcessEnv,
  use: (service: MeasuredService) => Promise<T>,
): Promise<T> {
  const startedAtMs = performance.now();
  const command = [process.execPath, '--require', join(__dirname, 'live-heap.js'), BIN, 'serve'];
  const service = await startServiceProcess(settings, command);
  const kill = () => service.child.kill('SIGKILL');
  process.once('exit', kill);
  // It logs as it does by default, but the lines are not kept.
  service.child.stdout.removeAllListeners('data').resume();
  const liveHeap: MemorySample[] = [];
  createInterface(service.child.stderr).on('line', (line) => {
    const bytes = /^live-heap (\d+)$/.exec(line)?.[1];
    if (bytes) liveHeap.push({ atMs: performance.now(), mebibytes: Number(bytes) / 2 ** 20 });
  });
  try {
    await eventually(async () => {
      const answer = await fetch(`${service.url}/ready`);
      if (!answer.ok) throw new Error(`The service is not ready: ${await answer.text()}`);
    }, 60_000);
    const readyMs = performance.now() - startedAtMs;
    return await use({ url: service.url, readyMs, liveHeap, ...usageOf(service.child.pid!) });
  } finally {
    process.off('exit', kill);
    await service.stop('SIGKILL');
  }
}
