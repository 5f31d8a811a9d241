import { mkdtempSync, rmSync } from 'node:fs';
import { STATUS_CODES } from 'node:http';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import request from 'supertest';
import { startSandbox, type Sandbox } from '../../src/sandbox/sandbox';
import { readConfig } from '../../src/service/platform/config/config';
import { startService } from '../../src/service/main';
import { eventually } from './eventually';
import './lazy-modules';

export type Settings = Record<string, string>;
export type Bff = Awaited<ReturnType<typeof startBff>>;

/** For tests in which something hangs. The others get timeouts that a busy machine cannot trip. */
export const SHORT_TIMEOUT = { ORDER_API_TIMEOUT_MS: '1000' };
export const ALL_TIME = { 'from-date': '2000-01-01', 'to-date': '2100-01-01' };
export const AN_ORDER = { productid: 1, count: 2 };
export const A_NEW_PRODUCT = { name: 'Kettle', type: 'gadget', inventory: 7 };
export const aProduct = (fields = {}) => ({ id: 7, ...A_NEW_PRODUCT, createdOn: '2024-06-15', ...fields });
export const aStoredOrder = (fields = {}) => ({ id: 9, ...AN_ORDER, status: 'pending', ...fields });

/** Requests to a running service, over real sockets. */
export function clientOf(url: string) {
  const get = (path: string) => request(url).get(path);
  return {
    url,
    get,
    post: (path: string) => request(url).post(path),
    order: (body: object = AN_ORDER) => request(url).post('/orders').send(body),
    search: (query: object = {}, pageSize = '10') =>
      get('/findAvailableProducts')
        .query({ ...ALL_TIME, ...query })
        .set('pageSize', pageSize),
    /** Polls a monitor to its end, and gives its `response`. */
    ending: (monitor: string, timeoutMs?: number) =>
      eventually(async () => {
        const { body } = await get(monitor).expect(200);
        expect(body).toHaveProperty('response');
        return body.response;
      }, timeoutMs),
    /** Sends bytes that no HTTP client would, and gives all that comes back. */
    raw: (bytes: string | Buffer) =>
      new Promise<string>((resolve) => {
        let answer = '';
        const socket = connect(Number(new URL(url).port), '127.0.0.1', () => socket.write(bytes));
        socket
          .on('data', (chunk) => (answer += chunk))
          .on('error', () => {})
          .on('close', () => resolve(answer));
      }),
  };
}

export async function startBff(sandbox: Sandbox, settings: Settings = {}) {
  const dir = mkdtempSync(join(tmpdir(), 'product-bff-'));
  const log: any[] = [];
  const env = {
    ...sandbox.settings,
    PORT: '0',
    ORDER_API_TIMEOUT_MS: '20000',
    KAFKA_PUBLISH_TIMEOUT_MS: '20000',
    DATABASE_URL: `sqlite:${dir}/monitors.sqlite`,
    ...settings,
  };
  const service = await startService(readConfig(env), {
    logTo: { write: (line) => log.push(JSON.parse(line)) },
  });
  let closing: Promise<void> | undefined;
  return {
    ...clientOf(service.url),
    sandbox,
    orderApi: sandbox.orderApi,
    kafka: sandbox.kafka,
    records: () => sandbox.kafka.records(sandbox.topic),
    env,
    log,
    close: () => (closing ??= service.close().finally(() => rmSync(dir, { recursive: true, force: true }))),
  };
}

// Below the range from which the system hands out ports, so that none is taken while its server is away.
let nextPort = 9500 + Math.floor(Math.random() * 2000);

async function sandboxOnOwnPorts(triesLeft = 20): Promise<Sandbox> {
  try {
    return await startSandbox({ orderApiPort: nextPort++, kafkaPort: nextPort++ });
  } catch (error) {
    if (triesLeft === 0) throw error;
    return sandboxOnOwnPorts(triesLeft - 1);
  }
}

export async function withSandbox(test: (sandbox: Sandbox) => Promise<unknown>) {
  const sandbox = await sandboxOnOwnPorts();
  try {
    await test(sandbox);
  } finally {
    await sandbox.close();
  }
}

/** Gives the test a service and a sandbox of its own, so that tests can run side by side. */
export function withBff(
  settings: Settings | ((sandbox: Sandbox) => Settings | Promise<Settings>),
  test: (bff: Bff) => Promise<unknown>,
) {
  return withSandbox(async (sandbox) => {
    const bff = await startBff(sandbox, typeof settings === 'function' ? await settings(sandbox) : settings);
    try {
      await test(bff);
    } finally {
      await sandbox.close();
      await bff.close();
    }
  });
}

/** One service for a whole file, with its sandbox reset before each test. */
export function useBff(settings: Settings = {}): Bff {
  const bff = {} as Bff;
  beforeAll(async () => void Object.assign(bff, await startBff(await startSandbox(), settings)));
  beforeEach(() => {
    bff.orderApi.reset();
    bff.kafka.reset();
  });
  afterAll(async () => {
    await bff.close();
    await bff.sandbox.close();
  });
  return bff;
}

/** MONITOR-1; gives the monitor's path. */
export function monitorOf(response: request.Response): string {
  expect(response.status).toBe(202);
  expect(response.text).toBe('');
  expect(response.headers.link).toMatch(/^<\/monitor\/\d+>;rel=related;title=monitor$/);
  return /<(.*)>/.exec(response.headers.link)![1];
}

/** ERROR-1 */
export const errorBody = (status: number) => ({
  timestamp: expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/),
  status,
  error: STATUS_CODES[status],
  message: expect.stringMatching(/\S/),
});

/** ERROR-1 or ERROR-2, and EXACT-4's header. */
export function expectFailure(response: request.Response, status: number, code: string) {
  expect([response.status, response.headers['error-code']]).toEqual([status, code]);
  if (status === 429) {
    expect(response.text).toBe('');
    expect(response.headers['retry-after']).toMatch(/^([1-9]|[1-5]\d|60)$/);
  } else {
    expect(response.type).toBe('application/json');
    expect(response.body).toEqual(errorBody(status));
  }
}
