import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { eventually } from './eventually';

/** Starts Node programs that run until stopped, and ends those that a test leaves behind. */
export function usePrograms() {
  const stops: (() => Promise<unknown>)[] = [];
  afterEach(() => Promise.all(stops.splice(0).map((stop) => stop())));

  return (args: string[], options: SpawnOptions = {}) => {
    const child = spawn(process.execPath, args, { env: { PATH: process.env.PATH }, ...options });
    let output = '';
    for (const stream of [child.stdout!, child.stderr!])
      stream.setEncoding('utf8').on('data', (text) => (output += text));
    const exited = once(child, 'close').then(([code]) => code as number | null);
    const stop = (signal: NodeJS.Signals = 'SIGTERM') => (child.kill(signal), exited);
    stops.push(stop);
    return {
      exited,
      stop,
      output: () => output,
      says: (text: string, timeoutMs = 45_000) => eventually(() => expect(output).toContain(text), timeoutMs),
    };
  };
}
