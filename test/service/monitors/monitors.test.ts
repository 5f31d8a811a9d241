import fc from 'fast-check';
import { randomMonitorId } from '../../../src/service/monitors/monitor';
import { nextAttempt } from '../../../src/service/monitors/retry-schedule';
import { A_NEW_PRODUCT, AN_ORDER, expectFailure, monitorOf, SHORT_TIMEOUT, withBff } from '../../support/bff';
import { eventually } from '../../support/eventually';

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;
const BUSY = { on: 'POST /orders', fault: 'answer', status: 409 } as const;

it.concurrent.each([
  ['/products', A_NEW_PRODUCT],
  ['/orders', AN_ORDER],
])('CREATE-1, CREATE-2: POST %s goes on with the API key and a new idempotency key', (path, fields) =>
  withBff({}, async (bff) => {
    const answers = [
      await bff.post(path).send(fields).expect(201),
      await bff.post(path).send(fields).expect(201),
    ];
    const calls = bff.orderApi.calls();
    const headers = { authenticate: bff.orderApi.apiKey, 'idempotency-key': expect.stringMatching(UUID) };
    expect(calls).toMatchObject(
      answers.map(({ body }) => ({ path, body: fields, headers, storedId: body.id })),
    );
    expect(calls[0].headers['idempotency-key']).not.toBe(calls[1].headers['idempotency-key']);
  }),
);

it.concurrent("a creation's answer is the id alone", () =>
  withBff({}, async (bff) => {
    bff.orderApi.answerNext('POST /orders', { id: 5, internal: true });
    await bff.order().expect(201, { id: 5 });
  }),
);

it.concurrent(
  'CREATE-2, MONITOR-4: an order stored but answered too late is created once, and its monitor then stays',
  () =>
    withBff({ ...SHORT_TIMEOUT, ORDER_API_PATIENCE_MS: '1500' }, async (bff) => {
      bff.orderApi.script({ on: 'POST /orders', times: 1, fault: 'store-then-hang' });
      const monitor = monitorOf(await bff.order());
      const ending = await bff.ending(monitor);
      expect(bff.orderApi.orders()).toMatchObject([{ id: ending.body.id }]);
      const calls = bff.orderApi.calls();
      expect(new Set(calls.map((call) => call.headers['idempotency-key'] + call.bodyText)).size).toBe(1);

      // Time in which a further attempt would have come, measured by another monitor's three.
      bff.orderApi.script({ ...BUSY, times: 3 });
      await bff.ending(monitorOf(await bff.order({ ...AN_ORDER, count: 9 })));
      expect(bff.orderApi.calls().filter((call) => call.bodyText === calls[0].bodyText)).toHaveLength(
        calls.length,
      );
      expect(await bff.ending(monitor)).toEqual(ending);
    }),
);

it.concurrent(
  'MONITOR-1, MONITOR-2, MONITOR-6: a pending monitor shows the validated request and nothing else',
  () =>
    withBff({}, async (bff) => {
      bff.orderApi.script({ ...BUSY, times: 1 });
      bff.orderApi.script({ on: 'POST /orders', fault: 'hang' });
      const sending = bff
        .order({ ...AN_ORDER, gift: true })
        .set({ Authorization: 'Bearer abc', Cookie: 'session=abc' });
      await bff
        .get(monitorOf(await sending))
        .expect(200, { request: { method: 'POST', body: AN_ORDER, headers: [] } });
    }),
);

it.concurrent(
  'MONITOR-3: retries run unpolled, whatever Retry-After says at first, and one that hangs holds up no other',
  () =>
    withBff({}, async (bff) => {
      bff.orderApi.script({ ...BUSY, times: 1 });
      bff.orderApi.script({ on: 'POST /orders', when: (call: any) => call.body.count === 2, fault: 'hang' });
      const hanging = monitorOf(await bff.order());
      await eventually(() => expect(bff.orderApi.calls()).toHaveLength(2));

      bff.orderApi.script({ ...BUSY, times: 2, headers: { 'Retry-After': '60' } });
      expect(monitorOf(await bff.order({ ...AN_ORDER, count: 3 }))).not.toBe(hanging);
      await eventually(() => expect(bff.orderApi.orders()).toMatchObject([{ count: 3 }]));
      expect(bff.orderApi.calls()[1].settledAtMs).toBeUndefined();
    }),
);

it.concurrent.each(['1', '0', '-1', '9007199254740991'])('MONITOR-5: monitor %s is unknown', (id) =>
  withBff({}, async (bff) => expectFailure(await bff.get(`/monitor/${id}`), 404, 'unknown-monitor')),
);

it('SAFE-3: monitor ids are below 2^53, and each of 52 bits varies', () => {
  const ids = Array.from({ length: 200 }, randomMonitorId);
  expect(ids.every(Number.isSafeInteger)).toBe(true);
  expect(ids.map(BigInt).reduce((varied, id) => varied | (id ^ BigInt(ids[0])), 0n)).toBe(2n ** 52n - 1n);
});

describe('the pause before a retry', () => {
  const random = fc.double({ min: 0, max: 1, noNaN: true });
  const retryAfter = fc.option(fc.integer({ min: 1, max: 60 }), { nil: undefined });

  it('MONITOR-3: is under 3 seconds in the first 10', () => {
    const property = fc.property(
      fc.nat(9999),
      retryAfter,
      random,
      (...given) => nextAttempt(...given).pauseMs <= 2000,
    );
    fc.assert(property, { seed: 1 });
  });

  it('DURABLE-5: later honours Retry-After, and is a minute at most', () => {
    const property = fc.property(fc.integer({ min: 10_000 }), retryAfter, random, (ageMs, seconds, draw) => {
      const { pauseMs } = nextAttempt(ageMs, seconds, draw);
      return pauseMs >= (seconds ?? 1) * 1000 && pauseMs <= 60_000;
    });
    fc.assert(property, { seed: 1 });
  });

  it('DURABLE-5: grows with age, with jitter', () => {
    const range = (ageMs: number) => [0, 1].map((draw) => nextAttempt(ageMs, 0, draw).pauseMs);
    expect([10_000, 30_000, 600_000].map(range)).toEqual([
      [1000, 2000],
      [8500, 17_000],
      [29_500, 59_000],
    ]);
  });
});
