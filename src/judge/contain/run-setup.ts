import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { ProcessTree } from '../../conformance/stage/process-tree';
import { type Cell, wrapperOf } from './cell';
import { endStrays } from './strays';

const MAX_OUTPUT_MIB = 64;
const KEPT_BYTES = 64 * 1024;

export interface SetupResult {
  /** Missing when the setup succeeded. */
  failure?: string;
  /** The end of what it printed. */
  log: string;
}

/** Runs a setup within its limits, and ends whatever it leaves behind. */
export async function runSetup(
  setup: string,
  cell: Cell,
  timeoutSeconds: number,
  signal: AbortSignal,
): Promise<SetupResult> {
  signal.throwIfAborted();
  const [program, ...args] = [...wrapperOf(cell), '/bin/sh', '-c', setup];
  const { cwd, env } = cell;
  const child = spawn(program, args, { cwd, env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const tree = child.pid === undefined ? undefined : new ProcessTree(child.pid);
  const closed = new Promise((resolve) => child.on('close', resolve));

  let failure: string | undefined;
  const end = (reason: string): void => {
    if (failure === undefined) tree?.signal('SIGKILL');
    failure ??= reason;
  };
  const interrupt = (): void => end('The setup was interrupted.');
  const timer = setTimeout(end, timeoutSeconds * 1000, `The setup did not end within ${timeoutSeconds} s.`);
  signal.addEventListener('abort', interrupt);

  let tail = Buffer.alloc(0);
  let printedBytes = 0;
  for (const pipe of [child.stdout, child.stderr]) {
    pipe.on('data', (bytes: Buffer) => {
      tail = Buffer.concat([tail, bytes]).subarray(-KEPT_BYTES);
      printedBytes += bytes.length;
      if (printedBytes > MAX_OUTPUT_MIB * 2 ** 20) end(`The setup printed more than ${MAX_OUTPUT_MIB} MiB.`);
    });
  }

  try {
    // Not 'close': a daemon would hold the pipes open for ever.
    const [code, endedBy] = (await once(child, 'exit')) as [number | null, string | null];
    if (code !== 0)
      end(endedBy ? `The setup was ended by ${endedBy}.` : `The setup exited with code ${code ?? 0}.`);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', interrupt);
    tree?.signal('SIGKILL');
    tree?.forget();
    await endStrays(cell.mark);
    await Promise.race([closed, sleep(1000, undefined, { ref: false })]);
    child.stdout.destroy();
    child.stderr.destroy();
  }
  signal.throwIfAborted();
  return { failure, log: tail.toString() };
}
