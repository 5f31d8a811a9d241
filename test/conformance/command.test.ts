import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { runConformance } from '../../src/conformance/run-conformance';
import type { RunResult } from '../../src/conformance/run-result';
import { BIN, runCli } from '../support/cli';
import { eventually } from '../support/eventually';
import { folder, plainService } from './support';

const QUICK = 'input/search/valid';
const resultIn = (out: string) => JSON.parse(readFileSync(join(out, 'result.json'), 'utf8')) as RunResult;
const conform = (out: string, ...args: string[]) => runCli(['conform', '--out', out, ...args]);

jest.setTimeout(120_000);

describe('exit codes', () => {
  it('is 1 for a command that does not start, with the end of its log, and nothing counts as passed', async () => {
    const out = folder();

    const { code, stdout } = await conform(out, '--cmd', 'echo no such jar >&2; exit 7', '--only', QUICK);

    expect(code).toBe(1);
    expect(stdout).toMatch(/exited with code 7[^]*│ no such jar/);
    expect(resultIn(out)).toMatchObject({ verdict: 'did-not-start', checks: [{ status: 'not-run' }] });
  });

  it.each([
    [['--only', 'input/serch/valid'], 'Did you mean "input/search/valid"'],
    [['--cmd', 'true', '--url', 'http://127.0.0.1:1'], 'cannot be used with'],
    [['--url', 'localhost:8080'], '--url must look like'],
    [['--seed', '1.5'], 'whole number'],
    [['--failed'], '--failed needs an earlier run'],
  ])('is 2 for %j', async (args, message) => {
    const { code, stderr } = await conform(folder(), ...args);

    expect(stderr).toContain(message);
    expect(code).toBe(2);
  });

  it("is the suite's fault when the capture broker meets a request that it does not support", async () => {
    // DeleteTopics, version 0
    const ask = `const [host, port] = process.env.KAFKA_BOOTSTRAP_SERVERS.split(':');
      require('net').connect(port, host).end(Buffer.from('0000000a0014000000000001ffff', 'hex')).resume();`;
    const cmd = `"${process.execPath}" ask.js; ${plainService()}`;

    const result = await runConformance({ cmd, cwd: folder({ 'ask.js': ask }), only: [QUICK] });

    expect(result).toMatchObject({
      verdict: 'harness-error',
      reason: expect.stringContaining('capture broker'),
    });
  });
});

it('repeats a failure with --failed and with its printed command, on the same data', async () => {
  const out = folder();
  const sent = () => resultIn(out).checks.find(({ id }) => id === QUICK)?.timeline[0]?.label;
  const first = await conform(
    out,
    '--cmd',
    plainService('type-id-header'),
    '--only',
    QUICK,
    'input/orders/valid',
  );
  const [request, { rerun }] = [sent(), resultIn(out).checks.find(({ status }) => status === 'failed')!];
  expect(first.code).toBe(1);

  expect((await conform(out, '--failed')).code).toBe(1);
  expect(resultIn(out).checks.map(({ id }) => id)).toEqual([QUICK]);
  expect(sent()).toBe(request);

  const command = `${rerun.replace('product-bff', `"${process.execPath}" "${BIN}"`)} --out "${out}"`;
  await expect(promisify(execFile)('/bin/sh', ['-c', command])).rejects.toMatchObject({ code: 1 });
  expect(sent()).toBe(request);
});

it('stops at the first failure with bail', async () => {
  const result = await runConformance({
    cmd: plainService('error-body-has-a-code'),
    only: ['input/create-order/'],
    bail: true,
  });

  expect(result.verdict).toBe('failed');
  expect(result.checks.filter(({ status }) => status === 'not-run').length).toBeGreaterThan(30);
});

it("gives the candidate its settings through a wrapper, and neither the seed nor the evaluator's own", async () => {
  const env = {
    PATH: process.env.PATH,
    HOST: '192.0.2.1',
    npm_lifecycle_script: 'conform --seed 424242424242',
  };

  const { log } = await runConformance({
    cmd: 'env; exit 1',
    env,
    wrapper: ['env', 'WRAPPED=yes'],
    seed: 424242424242,
    only: [QUICK],
  });

  expect(log).toMatch(/^WRAPPED=yes$/m);
  expect(log).toMatch(/^KAFKA_TOPIC=\w+/m);
  expect(log).not.toMatch(/424242424242|^HOST=/m);
});

it('prints the settings with --url, waits for the service, and keeps the settings for a seed', async () => {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  await once(server.close(), 'close');
  const out = folder();
  const settings = () => readFileSync(join(out, 'settings.env'), 'utf8');

  const first = conform(out, '--url', url, '--only', QUICK);
  const printed = await eventually(() => (expect(settings()).toContain('KAFKA_TOPIC'), settings()), 60_000);
  const service = spawn('/bin/sh', ['-c', `set -a; . ./settings.env; exec ${plainService()}`], {
    cwd: out,
  });
  try {
    expect(await first).toMatchObject({ code: 0, stdout: expect.stringContaining(printed) });
    const second = await conform(out, '--url', url, '--only', QUICK, '--seed', String(resultIn(out).seed));
    expect(second).toMatchObject({ code: 0, stdout: expect.stringContaining(printed) });
  } finally {
    service.kill();
  }
});

describe('the process tree', () => {
  // A grandchild in a session of its own, which ignores SIGTERM.
  const stubborn = `process.on('SIGTERM', () => {}); require('fs').writeFileSync('pid', String(process.pid)); setTimeout(() => {}, 120000);`;
  const parent = `require('child_process').spawn(process.execPath, ['stubborn.js'], { detached: true, stdio: 'ignore' });`;
  const cmd = `"${process.execPath}" parent.js & until [ -s pid ]; do sleep 0.1; done; ${plainService()}`;
  const pidIn = (cwd: string) => readFileSync(join(cwd, 'pid'), 'utf8');

  function expectGone(pid: string) {
    let state = 'Z';
    try {
      process.kill(Number(pid), 0);
      // Where nothing reaps orphans, a process that has ended stays listed.
      state =
        process.platform === 'linux'
          ? readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]![0]!
          : 'running';
    } catch {
      // It is gone.
    }
    expect(state).toBe('Z');
  }

  it('is ended when the run ends', async () => {
    const cwd = folder({ 'stubborn.js': stubborn, 'parent.js': parent });

    expect((await runConformance({ cmd, cwd, only: [QUICK] })).verdict).toBe('passed');

    expectGone(pidIn(cwd));
  });

  it('is ended on Ctrl-C', async () => {
    const cwd = folder({ 'stubborn.js': stubborn, 'parent.js': parent });
    const run = spawn(process.execPath, [BIN, 'conform', '--cmd', cmd], { cwd, stdio: 'ignore' });
    await eventually(() => expect(pidIn(cwd)).toMatch(/\d/), 60_000);

    run.kill('SIGINT');

    expect(await once(run, 'exit')).toEqual([130, null]);
    await eventually(() => expectGone(pidIn(cwd)));
  });
});
