import { execFile } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import request from 'supertest';
import { type Sandbox, startSandbox } from '../../../src/sandbox/sandbox';
import { freePort } from '../../support/free-port';
import { usePrograms } from '../../support/long-running';
import { BIN, ROOT } from '../../support/cli';
import { tool } from '../../support/tools';

const start = usePrograms();
let sandbox: Sandbox;
let dir: string;

beforeAll(async () => {
  sandbox = await startSandbox();
  dir = mkdtempSync(join(tmpdir(), 'schemathesis-'));
  for (const file of ['schemathesis.toml', 'hooks.py']) cpSync(join(__dirname, file), join(dir, file));
});
afterAll(async () => {
  await sandbox.close();
  rmSync(dir, { recursive: true, force: true });
});

/** A 409 gives a monitor at once (DURABLE-3), and the retry ends it. */
async function makeMonitor(port: number): Promise<string> {
  sandbox.orderApi.answerNext('POST /products', {}, 409);
  const product = { name: 'Tea', type: 'food', inventory: 1 };
  const { headers } = await request(`http://127.0.0.1:${port}`).post('/products').send(product).expect(202);
  return /\d+/.exec(headers.link)![0];
}

it('Schemathesis finds no failure against openapi.yaml', async () => {
  // INPUT-4 leaves it to the Order API which orders are valid. This one takes them all, so any 400 is the BFF's.
  sandbox.orderApi.script({ on: 'POST /orders', fault: 'answer', status: 201, body: { id: 7 } });
  sandbox.orderApi.addOrder({ id: 7, productid: 1, count: 1, status: 'fulfilled' });
  const port = await freePort();
  // The timeouts are long so that a busy machine changes no answer.
  const patient = { ORDER_API_TIMEOUT_MS: '20000', KAFKA_PUBLISH_TIMEOUT_MS: '20000' };
  const service = start([BIN, 'serve'], {
    cwd: dir,
    env: { ...sandbox.settings, ...patient, PORT: `${port}` },
  });
  await service.says('listening');
  const env = { PATH: process.env.PATH, LANG: 'C.UTF-8', MONITOR_ID: await makeMonitor(port) };

  const args = ['run', join(ROOT, 'openapi.yaml'), '--url', `http://127.0.0.1:${port}`, '--checks', 'all'];
  args.push('--seed', '20250314', '--max-examples', '100', '--generation-database', 'none', '--no-color');
  args.push('--suppress-health-check', 'too_slow', '--continue-on-failure');
  const { failed, report } = await new Promise<{ failed: boolean; report: string }>((resolve) =>
    execFile(tool('schemathesis/bin/st'), args, { cwd: dir, env }, (error, stdout, stderr) =>
      resolve({ failed: error !== null, report: stdout + stderr }),
    ),
  );

  if (failed) throw new Error(report);
  expect(report).toContain('Tested: 7');
  expect(sandbox.kafka.records(sandbox.topic)).not.toEqual([]);
  expect(sandbox.orderApi.calls().flatMap(({ violations }) => violations)).toEqual([]);
});
