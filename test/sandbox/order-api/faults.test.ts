import { once } from 'node:events';
import { connect } from 'node:net';
import { eventually } from '../../support/eventually';
import { newKey, ORDER, useSimulator } from './support';

const sim = useSimulator();
const { get, post } = sim;

/** Posts an order, and hangs up as soon as the simulator has it. */
async function postAndGiveUp(key: Record<string, string>) {
  const caller = new AbortController();
  sim.api.once('call', () => caller.abort());
  const settled = once(sim.api, 'settled');
  await expect(post('/orders', ORDER, key, caller.signal)).rejects.toThrow();
  return (await settled)[0];
}

it.each([
  ['answer', 0],
  ['store-then-answer', 1],
] as const)('%s sends what was scripted and stores %i', async (fault, stored) => {
  const headers = { 'Retry-After': '7', 'Content-Type': 'text/html' };
  sim.api.script({ on: 'POST /orders', fault, status: 503, rawBody: '<p>', headers });

  const response = await post('/orders', ORDER);

  expect([response.status, await response.text()]).toEqual([503, '<p>']);
  expect(Object.fromEntries(response.headers)).toMatchObject({
    'retry-after': '7',
    'content-type': 'text/html',
  });
  expect(sim.api.orders()).toHaveLength(stored);
  expect(sim.api.calls()).toMatchObject([{ fault, answer: { status: 503, bodyText: '<p>' } }]);
});

it.each([
  ['hang', 0],
  ['store-then-hang', 1],
] as const)('%s stores %i, and a retry leaves exactly one order', async (fault, stored) => {
  sim.api.script({ on: 'POST /orders', times: 1, fault });
  const key = newKey();

  const call = await postAndGiveUp(key);

  expect(call.answer).toBeUndefined();
  expect(call.settledAtMs).toBeGreaterThan(call.receivedAtMs);
  expect(sim.api.orders()).toHaveLength(stored);
  const retry = await post('/orders', ORDER, key);
  expect([await retry.json()]).toEqual(sim.api.orders().map(({ id }) => ({ id })));
});

it.each([
  ['drop', 0],
  ['store-then-drop', 1],
] as const)('%s ends the connection and stores %i', async (fault, stored) => {
  sim.api.script({ on: 'POST /orders', fault });
  await expect(post('/orders', ORDER)).rejects.toThrow();
  expect(sim.api.orders()).toHaveLength(stored);
});

it('drop-mid-body sends the head and breaks off the body', async () => {
  sim.api.script({ on: 'GET /products', fault: 'drop-mid-body' });
  const socket = connect(Number(new URL(sim.api.url).port), '127.0.0.1');
  socket.write('GET /products HTTP/1.1\r\nHost: x\r\n\r\n');

  const bytes = Buffer.concat(await socket.toArray());

  const promised = Number(/content-length: (\d+)/.exec(bytes.toString())![1]);
  expect(bytes.length - bytes.indexOf('\r\n\r\n') - 4).toBe(promised >> 1);
});

it('delay answers 409 for the same key until the work is over', async () => {
  sim.api.script({ on: 'POST /orders', times: 1, fault: 'delay', delayMs: 1000 });
  const key = newKey();
  const { storedId } = await postAndGiveUp(key);

  expect((await post('/orders', ORDER, key)).status).toBe(409);
  await eventually(async () =>
    expect(await (await post('/orders', ORDER, key)).json()).toEqual({ id: storedId }),
  );
});

it.each([
  { fault: 'delay', delayMs: 200 },
  { fault: 'trickle', durationMs: 200 },
] as const)('$fault gives the real answer late', async (fault) => {
  sim.api.script({ on: 'GET /products', ...fault });
  const startMs = performance.now();

  expect(await (await get('/products')).json()).toEqual(sim.api.products());
  expect(performance.now() - startMs).toBeGreaterThan(190);
});

it('sends a scripted answer late', async () => {
  sim.api.script({ fault: 'answer', status: 422, delayMs: 100 });
  const startMs = performance.now();

  expect((await post('/orders', ORDER)).status).toBe(422);
  expect(performance.now() - startMs).toBeGreaterThan(90);
  expect(sim.api.orders()).toEqual([]);
});

it('plays rules in order, each on its routes, for its calls and its number of times', async () => {
  sim.api.script({
    on: 'GET /products',
    when: (call) => call.query.type === 'food',
    fault: 'answer',
    status: 418,
  });
  sim.api.script({ on: 'GET /orders', times: 1, fault: 'none' });
  sim.api.answerNext('GET /orders', {}, 500);
  const last = sim.api.script({ on: ['GET /orders', 'GET /products'], fault: 'answer', status: 429 });

  const statuses = [];
  for (const path of ['/orders', '/orders', '/orders', '/products', '/products?type=food']) {
    statuses.push((await get(path)).status);
  }
  last.remove();

  expect([...statuses, (await get('/orders')).status]).toEqual([200, 500, 429, 429, 418, 200]);
});

it('goes away, and comes back on the same port with its state', async () => {
  const order = sim.api.addOrder(ORDER);

  await sim.api.goAway();
  const socket = connect(Number(new URL(sim.api.url).port), '127.0.0.1');
  await expect(once(socket, 'connect')).rejects.toMatchObject({ code: 'ECONNREFUSED' });
  await sim.api.comeBack();

  await eventually(async () => expect(await (await get('/orders')).json()).toEqual([order]));
});

it('closes idle connections when asked', async () => {
  const socket = connect(Number(new URL(sim.api.url).port), '127.0.0.1');
  socket.write('GET /orders HTTP/1.1\r\nHost: x\r\n\r\n');
  await once(socket, 'data');

  sim.api.closeIdleConnections();

  await expect(once(socket, 'close')).resolves.toEqual([false]);
});
