import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../../test/support/eventually';
import { freePort } from '../../test/support/free-port';
import { usageOf } from '../process-usage';
import type { Contender } from './contenders';
import { SERVER_CORE } from './rig';

export type Server = Awaited<ReturnType<typeof startServer>>;

/** Runs a contender on its core, with its log going to a file. */
export async function startServer(contender: Contender, settings: Record<string, string>) {
  const cwd = mkdtempSync(join(tmpdir(), 'product-bff-bench-'));
  const [logFile, port] = [join(cwd, 'log'), await freePort()];
  const url = `http://127.0.0.1:${port}`;
  const log = openSync(logFile, 'a');
  const env = { PATH: process.env.PATH, NODE_ENV: 'production', PORT: String(port), ...settings };
  const startedAtMs = performance.now();
  const child = spawn('taskset', ['-c', SERVER_CORE, ...contender.command], {
    cwd,
    env,
    stdio: ['ignore', log, log],
  });
  closeSync(log);
  const exited = once(child, 'exit');
  const kill = () => child.kill('SIGKILL');
  process.once('exit', kill);

  await eventually(() => fetch(`${url}/health`), 120_000).catch(() => {
    throw new Error(`${contender.id} did not start:\n${readFileSync(logFile, 'utf8').slice(-2000)}`);
  });
  const usage = usageOf(child.pid!);
  return {
    contender,
    url,
    startMs: performance.now() - startedAtMs,
    ...usage,
    /** Lets it finish what it has begun, so that none of its work falls into another's round. */
    async settle(quietMs: number) {
      for (let before = -Infinity, tries = 0; usage.cpuMs() - before > quietMs / 5 && tries < 600; tries++) {
        before = usage.cpuMs();
        await sleep(quietMs);
      }
      truncateSync(logFile);
    },
    async stop(signal: NodeJS.Signals = 'SIGKILL') {
      child.kill(signal);
      await exited;
      process.off('exit', kill);
      rmSync(cwd, { recursive: true, force: true });
    },
  };
}
