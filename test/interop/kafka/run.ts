import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** Gives the program's output. It must not block, since the capture broker runs in this process. */
export async function run(program: string, args: string[], input = ''): Promise<string> {
  const running = promisify(execFile)(program, args, { timeout: 120_000, killSignal: 'SIGKILL' });
  running.child.stdin?.on('error', () => undefined).end(input);
  return (await running).stdout;
}
