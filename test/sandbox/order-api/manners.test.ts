import { once } from 'node:events';
import { get as httpGet } from 'node:http';
import { newKey, ORDER, useSimulator } from './support';

const sim = useSimulator();
const { get, post } = sim;
const stock = () => sim.api.products()[0].inventory;
const idOf = async (response: Promise<Response>) => (await (await response).json()).id;

/** Sends an order whose answer does not come during the test. */
async function delayedOrder() {
  sim.api.script({ on: 'POST /orders', times: 1, fault: 'delay', delayMs: 60_000 });
  const key = newKey();
  const caller = new AbortController();
  post('/orders', ORDER, key, caller.signal).catch(() => undefined);
  await once(sim.api, 'call');
  return { key, caller };
}

it('ignores keys', async () => {
  sim.api.manners = { ignoresKeys: true };
  const key = newKey();
  for (const count of [1, 1, 2]) await post('/orders', { productid: 1, count }, key);
  expect(sim.api.orders().map(({ count }) => count)).toEqual([1, 1, 2]);
});

it('replays at once for a call that overlaps a delayed one', async () => {
  sim.api.manners = { replaysAtOnce: true };
  const { key, caller } = await delayedOrder();

  const id = await idOf(post('/orders', ORDER, key));

  expect(sim.api.orders()).toMatchObject([{ id }]);
  caller.abort();
});

it('with no lock on keys, stores overlapping calls and replays for later ones', async () => {
  sim.api.manners = { unlockedKeys: true };
  const { key, caller } = await delayedOrder();

  const overlapping = await idOf(post('/orders', ORDER, key));

  expect(await idOf(post('/orders', ORDER, key))).toBe(overlapping);
  expect(sim.api.orders()).toHaveLength(2);
  caller.abort();
});

it.each([
  [{ takesStockBeforeKey: true }, [3, 1, 1]],
  [{ sellsOut: true }, [3, 3, 3]],
  [{ takesStockBeforeKey: true, sellsOut: true }, [3, 1, -1]],
])('with %j, an order and two replays leave a stock of %j', async (manners, expected) => {
  sim.api.manners = manners;
  sim.api.addProduct({ ...sim.api.products()[0], inventory: 5 });
  const key = newKey();
  for (const left of expected) {
    await post('/orders', ORDER, key);
    expect(stock()).toBe(left);
  }
  expect(sim.api.orders()).toHaveLength(1);
});

it('goes on listing a product that is sold out', async () => {
  sim.api.manners = { sellsOut: true };
  await post('/orders', { productid: 1, count: stock() });
  expect((await (await get('/products')).json())[0]).toMatchObject({ id: 1, inventory: 0 });
});

it('answers 200 for a creation and 400 for a crash, until a reset', async () => {
  sim.api.manners = { answers200ForCreation: true, answers400ForCrash: true };
  const key = newKey();
  expect((await post('/orders', ORDER, key)).status).toBe(200);
  sim.api.script({ times: 1, fault: 'answer', status: 500 });
  expect(await (await post('/orders', ORDER, key)).json()).toMatchObject({ status: 400 });

  sim.api.reset();
  expect((await post('/orders', ORDER)).status).toBe(201);
});

it.each([
  [{ fault: 'delay', delayMs: 60_000 }, 504, 1],
  [{ fault: 'hang' }, 504, 0],
  [{ fault: 'store-then-drop' }, 502, 1],
  [{ fault: 'answer', status: 404, html: true }, 404, 0],
] as const)('a gateway turns %j into an HTML %i, with %i stored', async (fault, status, stored) => {
  sim.api.manners = { gatewayTimeoutMs: 20 };
  sim.api.script({ on: 'POST /orders', ...fault });

  const response = await post('/orders', ORDER);

  expect([response.status, response.headers.get('content-type')]).toEqual([status, 'text/html']);
  expect(await response.text()).toContain(`<h1>${status} `);
  expect(sim.api.orders()).toHaveLength(stored);
});

it('sends 100 Continue before its answer', async () => {
  sim.api.manners = { sendsContinue: true };
  const statuses: number[] = [];
  const request = httpGet(`${sim.api.url}/orders`).on('information', (one) => statuses.push(one.statusCode));
  const [response] = await once(request, 'response');
  expect([...statuses, response.resume().statusCode]).toEqual([100, 200]);
});
