import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { environmentWithout } from '../git';

const LOG_TAIL_CHARS = 3000;
const GRACE_MS = 2000;

/** With these, a test run would write into the job's summary and outputs, or report to an outer node:test. */
const NOT_INHERITED = /^(GITHUB_(OUTPUT|ENV|PATH|STATE|STEP_SUMMARY)|NODE_TEST_CONTEXT)$/;

export interface ShellOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeoutMs: number;
  signal?: AbortSignal;
}

export interface Exit {
  code: number | string;
  timedOut: boolean;
  log: string;
}

/** Runs a command in a process group of its own, and leaves nothing of that group running. */
export async function shell(command: string, { cwd, env, timeoutMs, signal }: ShellOptions): Promise<Exit> {
  signal?.throwIfAborted();
  const child = spawn(command, {
    cwd,
    env: { ...environmentWithout(NOT_INHERITED), PWD: cwd, ...env },
    shell: true,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let log = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => (log = (log + text).slice(-LOG_TAIL_CHARS)));
  }
  const kill = (name: NodeJS.Signals): void => {
    try {
      if (child.pid) process.kill(-child.pid, name);
    } catch {
      // The group has already ended.
    }
  };
  let lastResort: NodeJS.Timeout | undefined;
  const stop = (): void => {
    kill('SIGTERM');
    lastResort ??= setTimeout(kill, GRACE_MS, 'SIGKILL');
  };
  const deadline = AbortSignal.timeout(timeoutMs);
  for (const reason of [deadline, signal]) reason?.addEventListener('abort', stop);

  // Not 'close': a server left in the background would hold the pipes open.
  const [code, killedBy] = (await once(child, 'exit')) as [number | null, string];
  const timedOut = deadline.aborted;
  for (const reason of [deadline, signal]) reason?.removeEventListener('abort', stop);
  clearTimeout(lastResort);
  kill('SIGKILL');
  await new Promise(setImmediate);
  child.stdout.destroy();
  child.stderr.destroy();
  signal?.throwIfAborted();
  return { code: code ?? killedBy, timedOut, log: log.trim() };
}
