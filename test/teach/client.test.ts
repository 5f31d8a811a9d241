import '../support/lazy-modules';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { createClient } from '../../examples/client/client';
import { Stage } from '../../src/teach/stage/stage';
import { ROOT } from '../support/cli';

const ORDER = { productid: 1, count: 2 };
const on = 'POST /orders';
const withClient = (story: (client: any, stage: Stage) => Promise<void>, settings = {}, options = {}) =>
  Stage.play({ settings }, (stage) => story(createClient(stage.rig.url, { pauseMs: 50, ...options }), stage));
const keysUsed = ({ orderApi }: Stage) =>
  new Set(orderApi.calls(on).map(({ headers }) => headers['idempotency-key']));

it.concurrent('200 and 201: the example program orders what it finds', () =>
  withClient(async (client, { rig }) => {
    const program = join(ROOT, 'examples/client/order.js');
    const { stdout } = await promisify(execFile)(process.execPath, [program, rig.url]);
    const [order, ...others] = await client.listOrders();
    expect([stdout, others]).toEqual([`Order ${order.id}: 1 of product ${order.productid}\n`, []]);
  }),
);

it.concurrent('202: it follows the monitor', () =>
  withClient(async (client, { orderApi }) => {
    orderApi.script({ on, fault: 'store-then-drop', times: 2 });
    const id = await client.createOrder(ORDER);
    expect(orderApi.orders()).toMatchObject([{ id }]);
  }),
);

it.concurrent('429: it waits for Retry-After', () =>
  withClient(async (client, { orderApi }) => {
    orderApi.script({
      on: 'GET /orders',
      fault: 'answer',
      status: 429,
      headers: { 'retry-after': '2' },
      times: 1,
    });
    expect(await client.listOrders()).toEqual([]);
    const [first, second] = orderApi.calls('GET /orders');
    expect(second.receivedAtMs - first.receivedAtMs).toBeGreaterThan(1990);
  }),
);

it.concurrent('503: it resends under one key, so what was stored is not doubled', () =>
  withClient(async (client, stage) => {
    stage.orderApi.script({ on, fault: 'store-then-answer', status: 500, times: 2 });
    const id = await client.createOrder(ORDER);
    expect(stage.orderApi.orders()).toMatchObject([{ id }]);
    expect([stage.orderApi.calls(on).length, keysUsed(stage).size]).toEqual([3, 1]);
  }),
);

it.concurrent('no answer: it resends under one key', () =>
  withClient(
    async (client, stage) => {
      const hang = stage.orderApi.script({ on, fault: 'store-then-hang' });
      const created = client.createOrder(ORDER);
      await once(stage.orderApi, 'call');
      hang.remove();
      expect(stage.orderApi.orders()).toMatchObject([{ id: await created }]);
      expect([stage.orderApi.orders().length, keysUsed(stage).size]).toEqual([1, 1]);
    },
    {},
    { tryTimeoutMs: 2000 },
  ),
);

it.concurrent('400: it stops, and knows that nothing happened', () =>
  withClient(async (client, { orderApi }) => {
    const refusal = { status: 400, code: 'creation-refused', mayHaveHappened: false };
    await expect(client.createOrder({ productid: 999_999, count: 1 })).rejects.toMatchObject(refusal);
    expect(orderApi.calls(on)).toHaveLength(1);
  }),
);

it.concurrent('502: it stops, and the key in its error finds the order later', () =>
  withClient(async (client, { orderApi }) => {
    orderApi.script({ on, fault: 'store-then-answer', status: 201, rawBody: 'done', times: 1 });
    const error = await client.createOrder(ORDER).catch((error: unknown) => error);
    expect(error).toMatchObject({ status: 502, code: 'invalid-answer', mayHaveHappened: true });
    const id = await client.createOrder(ORDER, error.key);
    expect(orderApi.orders()).toMatchObject([{ id }]);
  }),
);

it.concurrent("a monitor's 504: it reports that the outcome is unknown", () =>
  withClient(
    async (client, { orderApi }) => {
      orderApi.script({ on, fault: 'drop' });
      const expiry = { status: 504, code: 'monitor-expired', mayHaveHappened: true };
      await expect(client.createOrder(ORDER)).rejects.toMatchObject(expiry);
    },
    { MONITOR_DEADLINE_MS: '100' },
  ),
);

it.concurrent('it gives up rather than wait past its deadline', () =>
  withClient(
    async (client, { orderApi }) => {
      orderApi.script({ on, fault: 'answer', status: 429, headers: { 'retry-after': '60' } });
      await expect(client.createOrder(ORDER)).rejects.toThrow('No final answer');
    },
    {},
    { giveUpAfterMs: 30_000 },
  ),
);
