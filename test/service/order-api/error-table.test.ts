import {
  A_NEW_PRODUCT,
  AN_ORDER,
  type Bff,
  errorBody,
  expectFailure,
  monitorOf,
  SHORT_TIMEOUT,
  withBff,
} from '../../support/bff';
import { eventually } from '../../support/eventually';

// Every cell of ERROR-4, on every route. A cell is a status and its Error-Code.
type Cell = [number, string];
type Row = [does: string, fault: any, read: Cell, creation: Cell | 202, retry: Cell | 'tries again'];

const answers = (status: number, more = {}) => ({
  fault: 'answer',
  status,
  body: { message: 'no' },
  ...more,
});
const succeedsWith = (rawBody: string | Buffer) => ({ fault: 'answer', rawBody });
const INVALID: Cell = [502, 'invalid-answer'];
const UNEXPECTED: Cell = [502, 'unexpected-status'];
const TIMED_OUT: Cell = [429, 'read-timed-out'];
const REFUSED: Cell = [400, 'creation-refused'];
const unavailable = (code: string) =>
  [[503, code], [503, code], 'tries again'] as [Cell, Cell, 'tries again'];

const TABLE: Row[] = [
  ['succeeds with a body that is not JSON', succeedsWith('<html>'), INVALID, INVALID, INVALID],
  ['succeeds with no body', succeedsWith(''), INVALID, INVALID, INVALID],
  ['succeeds with a body that breaks the schema', succeedsWith('{"id":"5"}'), INVALID, INVALID, INVALID],
  ['hangs', { fault: 'hang' }, TIMED_OUT, 202, 'tries again'],
  [
    'sends its body too slowly (EXACT-1)',
    { fault: 'trickle', durationMs: 30_000 },
    TIMED_OUT,
    202,
    'tries again',
  ],
  ['answers 429', answers(429), [429, 'read-throttled'], [503, 'creation-throttled'], 'tries again'],
  ...[500, 503, 599].map((status): Row => [
    `answers ${status}`,
    answers(status),
    ...unavailable('order-api-failed'),
  ]),
  ...[502, 504].map((status): Row => [
    `answers ${status}, as a gateway does (TRUTH-2)`,
    answers(status),
    [503, 'order-api-failed'],
    202,
    'tries again',
  ]),
  ['answers 408 (TRUTH-2)', answers(408), ...unavailable('order-api-misrouted')],
  ...['<html>', ''].map((rawBody): Row => [
    `answers 404 with "${rawBody}" (TRUTH-2)`,
    answers(404, { rawBody }),
    ...unavailable('order-api-misrouted'),
  ]),
  ...[401, 403].map((status): Row => [
    `answers ${status}`,
    answers(status),
    ...unavailable('order-api-denied'),
  ]),
  ['drops the connection', { fault: 'drop' }, [503, 'order-api-dropped'], 202, 'tries again'],
  ['drops it in the body', { fault: 'drop-mid-body' }, [503, 'order-api-dropped'], 202, 'tries again'],
  ...[400, 404, 422].map((status): Row => [
    `answers ${status}`,
    answers(status),
    UNEXPECTED,
    REFUSED,
    REFUSED,
  ]),
  ...[202, 204, 415].map((status): Row => [
    `answers ${status}`,
    answers(status),
    UNEXPECTED,
    UNEXPECTED,
    UNEXPECTED,
  ]),
  ['redirects', answers(307, { headers: { Location: '/orders' } }), UNEXPECTED, UNEXPECTED, UNEXPECTED],
  ['answers 409 (DURABLE-3)', answers(409), UNEXPECTED, 202, 'tries again'],
];

const READS = [
  ['GET /products', (bff: Bff) => bff.search()],
  ['GET /orders', (bff: Bff) => bff.get('/orders')],
  ['GET /orders/{id}', (bff: Bff) => bff.get(`/orders?orderId=${bff.orderApi.addOrder(AN_ORDER).id}`)],
] as const;
const CREATIONS = [
  ['POST /products', (bff: Bff) => bff.post('/products').send(A_NEW_PRODUCT)],
  ['POST /orders', (bff: Bff) => bff.order()],
] as const;

const IMPATIENT = { ...SHORT_TIMEOUT, ORDER_API_PATIENCE_MS: '1500' };
const settingsFor = ({ fault }: any) => (['hang', 'trickle'].includes(fault) ? IMPATIENT : {});
/** TRUTH-1 */
const outcomeAfter = ({ status }: any) =>
  [400, 401, 403, 404, 408, 422, 429].includes(status) ? 'none' : 'unknown';
/** Each cell once, and on every route with FULL=1. */
const rowsFor = (route: string) =>
  TABLE.filter((_row, at) => process.env.FULL || (at % 2 === 0) === route.includes('products'));
/** Only a dropped connection is sent again while the caller waits. */
const triesFor = ({ fault }: any) => (fault.startsWith('drop') ? 2 : 1);

describe.each(READS)('ERROR-4, a read through %s', (on, send) => {
  const rows = rowsFor(on).filter(([does]) => on !== 'GET /orders/{id}' || does !== 'answers 404');
  it.concurrent.each(rows)('when the Order API %s', (_does, fault, read) =>
    withBff(settingsFor(fault), async (bff) => {
      bff.orderApi.script({ on, status: 200, ...fault });
      expectFailure(await send(bff), ...read);
      await eventually(() => expect(bff.orderApi.calls()).toHaveLength(triesFor(fault)));
      expect(bff.records()).toEqual([]);
    }),
  );

  it.concurrent('is 503 while connections are refused, and 200 once they are not (SAFE-5)', () =>
    withBff({}, async (bff) => {
      await bff.orderApi.goAway();
      expectFailure(await send(bff), 503, 'order-api-down');
      await bff.orderApi.comeBack();
      await send(bff).expect(200);
    }),
  );

  it.concurrent('is sent again, unnoticed, after one dropped connection (SAFE-5)', () =>
    withBff({}, async (bff) => {
      bff.orderApi.script({ on, times: 1, fault: 'drop' });
      await send(bff).expect(200);
    }),
  );

  it.concurrent("is 502 for a creation's 201", () =>
    withBff({}, async (bff) => {
      bff.orderApi.answerNext(on, [], 201);
      expectFailure(await send(bff), ...UNEXPECTED);
    }),
  );
});

describe.each(CREATIONS)('ERROR-4, a creation through %s', (on, send) => {
  it.concurrent.each(rowsFor(on))('when the Order API %s', (_does, fault, _read, creation) =>
    withBff(settingsFor(fault), async (bff) => {
      bff.orderApi.script({ on, status: 201, ...fault });
      const response = await send(bff);
      if (creation === 202) return monitorOf(response);
      expectFailure(response, ...creation);
      expect(response.headers['creation-outcome']).toBe(outcomeAfter(fault));
      expect(bff.orderApi.calls()).toHaveLength(1);
    }),
  );

  it.concurrent.each(rowsFor(on))(
    'in a monitor, when the Order API %s',
    (_does, fault, _read, _creation, retry) =>
      withBff(settingsFor(fault), async (bff) => {
        bff.orderApi.script({ on, times: 1, ...answers(409) });
        bff.orderApi.script({ on, times: triesFor(fault), status: 201, ...fault });
        const ending = await bff.ending(monitorOf(await send(bff)));
        if (retry === 'tries again') {
          const stored = bff.orderApi.calls().flatMap((call) => call.storedId ?? []);
          expect(stored).toHaveLength(1);
          expect(ending).toEqual({ statusCode: 201, body: { id: stored[0] }, headers: [] });
        } else {
          const headers = [
            { name: 'Error-Code', value: retry[1] },
            // The 409 before it may have stored it.
            { name: 'Creation-Outcome', value: 'unknown' },
          ];
          expect(ending).toEqual({ statusCode: retry[0], body: errorBody(retry[0]), headers });
        }
      }),
  );

  it.concurrent('is 503 while connections are refused, and 201 once they are not', () =>
    withBff({}, async (bff) => {
      await bff.orderApi.goAway();
      expectFailure(await send(bff).expect('Creation-Outcome', 'none'), 503, 'order-api-down');
      await bff.orderApi.comeBack();
      await send(bff).expect(201);
    }),
  );

  it.concurrent('in a monitor, tries again after a refused connection', () =>
    withBff({ LOG_LEVEL: 'debug' }, async (bff) => {
      const busy = bff.orderApi.script({ on, ...answers(409) });
      const monitor = monitorOf(await send(bff));
      await bff.orderApi.goAway();
      await eventually(() =>
        expect(bff.log).toContainEqual(expect.objectContaining({ outcome: 'unavailable' })),
      );
      busy.remove();
      await bff.orderApi.comeBack();
      expect((await bff.ending(monitor)).statusCode).toBe(201);
    }),
  );

  it.concurrent('is 201 for a 200 with a valid body (TRUTH-2)', () =>
    withBff({}, async (bff) => {
      bff.orderApi.answerNext(on, { id: 5 }, 200);
      await send(bff).expect(201, { id: 5 });
    }),
  );

  it.concurrent('is followed up when its first try was dropped and the resend got 503 (DURABLE-3)', () =>
    withBff({}, async (bff) => {
      bff.orderApi.script({ on, times: 1, fault: 'store-then-drop' });
      bff.orderApi.script({ on, times: 1, ...answers(503) });
      const { body } = await bff.ending(monitorOf(await send(bff)));
      expect(bff.orderApi.calls().flatMap((call) => call.storedId ?? [])).toEqual([body.id]);
    }),
  );

  it.concurrent('counts as dropped when its first try arrived and the resend was refused', () =>
    withBff({}, async (bff) => {
      bff.orderApi.script({ on, fault: 'hang' });
      bff.orderApi.once('call', () => void bff.orderApi.goAway());
      monitorOf(await send(bff));
    }),
  );
});
