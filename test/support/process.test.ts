import { runProcess } from '../../src/support/process';
import { processTable } from '../../src/support/process-table';

const timeoutMs = 30_000;
const isAlive = (pid: string) => processTable().some((entry) => entry.pid === Number(pid));

describe('running a process', () => {
  it('gives its input, and takes its output and exit code', async () => {
    const result = await runProcess('cat; exit 3', { input: 'é', timeoutMs });
    expect(result).toMatchObject({ code: 3, failure: 'exited with code 3', timedOut: false, log: 'é' });
  });

  it('ends a daemon that the command left in a session of its own', async () => {
    const daemon = `const c = require('child_process').spawn('sleep', ['600'], { detached: true, stdio: 'inherit' });
      c.unref(); console.log(String(c.pid))`;
    const { log, failure } = await runProcess([process.execPath, '-e', daemon], { timeoutMs });
    expect([failure, Number(log) > 0, isAlive(log)]).toEqual([undefined, true, false]);
  });

  it('kills what ignores SIGTERM at the time limit', async () => {
    const result = await runProcess('trap "" TERM; sleep 600', { timeoutMs: 300, graceMs: 50 });
    expect(result).toMatchObject({ timedOut: true, failure: 'did not end within 0.3 s' });
    expect(result.signal).not.toBeNull();
  });

  it('stops a flood of output', async () => {
    expect((await runProcess('yes', { timeoutMs, maxOutputMiB: 1 })).failure).toBe('printed more than 1 MiB');
  });

  it('ends the command before it rejects for an abort', async () => {
    const stopping = new AbortController();
    let pid = '';
    const onOutput = (text: string) => stopping.abort(new Error(`Stopped ${(pid = text)}`));
    const running = runProcess('echo $$; sleep 600', { timeoutMs, signal: stopping.signal, onOutput });
    await expect(running).rejects.toThrow('Stopped');
    expect(isAlive(pid)).toBe(false);
  });

  it('rejects when the program does not exist', async () => {
    await expect(runProcess(['no-such-program'], { timeoutMs })).rejects.toThrow('Cannot start the command');
  });
});
