import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BIN } from './cli';

export type ServiceProcess = Awaited<ReturnType<typeof startServiceProcess>>;

/** Runs the built `product-bff serve` on a free port, in a folder of its own, with only these settings. */
export async function startServiceProcess(
  settings: NodeJS.ProcessEnv,
  command = [process.execPath, BIN, 'serve'],
) {
  const cwd = mkdtempSync(join(tmpdir(), 'product-bff-'));
  const env = { PATH: process.env.PATH, PORT: '0', ...settings };
  const child = spawn(command[0], command.slice(1), { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
  const exited = new Promise<number | null>((resolve) => child.on('close', resolve)).finally(() =>
    rmSync(cwd, { recursive: true, force: true }),
  );

  let log = '';
  const url = await new Promise<string>((resolve, reject) => {
    let listening: RegExpExecArray | null = null;
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => {
        log += text;
        listening ??= /"url":"([^"]+)"/.exec(log);
        if (listening) resolve(listening[1]);
      });
    }
    void exited.then((code) => reject(new Error(`The service exited with ${code}:\n${log}`)));
  });

  return {
    url,
    child,
    cwd,
    exited,
    log: () => log,
    /** Resolves with the exit code. */
    stop(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal);
      return exited;
    },
  };
}
