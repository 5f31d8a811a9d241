import { randomUUID } from 'node:crypto';
import { OrderApiSimulator } from '../../../src/sandbox/order-api/simulator';

export const API_KEY = 'the-api-key';

/** One simulator for a test file, reset before each test. */
export function useSimulator() {
  const context = {
    api: undefined as unknown as OrderApiSimulator,
    get: (path: string, init?: RequestInit) => fetch(context.api.url + path, init),
    post: (path: string, body: unknown, headers: Record<string, string> = {}, signal?: AbortSignal) =>
      fetch(context.api.url + path, {
        method: 'POST',
        signal,
        body: typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body),
        headers: {
          'content-type': 'application/json',
          authenticate: API_KEY,
          'idempotency-key': randomUUID(),
          ...headers,
        },
      }),
  };
  beforeAll(async () => (context.api = await OrderApiSimulator.start({ apiKey: API_KEY })));
  beforeEach(() => context.api.reset());
  afterAll(() => context.api.close());
  return context;
}

export const newKey = () => ({ 'idempotency-key': randomUUID() });
export const ORDER = { productid: 1, count: 2 };
