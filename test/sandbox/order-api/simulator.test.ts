import { catalogue } from '../../../src/sandbox/order-api/catalogue';
import { OrderApiSimulator } from '../../../src/sandbox/order-api/simulator';
import { API_KEY, newKey, ORDER, useSimulator } from './support';

const sim = useSimulator();
const { get, post } = sim;
const json = async (response: Promise<Response>): Promise<any> => (await response).json();

describe('the catalogue', () => {
  it('depends on the seed alone, and has every type', () => {
    expect(catalogue(7)).toEqual(catalogue(7));
    expect(catalogue(7)).not.toEqual(catalogue(8));
    expect(new Set(catalogue(7).map(({ type }) => type))).toEqual(
      new Set(['book', 'food', 'gadget', 'other']),
    );
  });

  it('is filtered by type and by dates, both ends included, and not by pageSize', async () => {
    const add = (type: 'book' | 'food', createdOn: string) =>
      sim.api.addProduct({ name: 'n', type, inventory: 1, createdOn });
    add('book', '2001-01-09');
    const inside = [add('book', '2001-01-10'), add('book', '2001-01-12')];
    add('food', '2001-01-11');
    add('book', '2001-01-13');

    const found = get('/products?type=book&from-date=2001-01-10&to-date=2001-01-12', {
      headers: { pageSize: '1' },
    });

    expect(await json(found)).toEqual(inside);
  });

  it('gains a created product, under a new id and without unknown fields', async () => {
    const fields = { name: '茶 🍵', type: 'food', inventory: 101 };
    const { id } = await json(post('/products', { ...fields, id: 1, colour: 'green' }));

    expect(id).not.toBe(1);
    expect((await json(get('/products'))).at(-1)).toEqual({ id, ...fields, createdOn: expect.any(String) });
  });
});

describe('orders', () => {
  it('are listed and read by id, and leave the stock alone', async () => {
    const products = structuredClone(sim.api.products());
    const { id } = await json(post('/orders', { productid: 1, count: 5000 }));
    const order = { id, productid: 1, count: 5000, status: 'pending' };

    expect(await json(get('/orders'))).toEqual([order]);
    expect(await json(get(`/orders/${id}`))).toEqual(order);
    expect((await get(`/orders/${id + 1}`)).status).toBe(404);
    expect(sim.api.products()).toEqual(products);
  });

  it('never take an id that was given explicitly', async () => {
    const { id } = sim.api.addOrder(ORDER);
    sim.api.addOrder({ ...ORDER, id: id + 1 });
    expect(await json(post('/orders', ORDER))).toEqual({ id: id + 2 });
  });

  it.each([
    { productid: 999_999, count: 1 },
    { productid: 1, count: 0 },
    { productid: 1, count: 2 ** 53 },
  ])('refuses %j without calling it a breach of contract', async (order) => {
    expect((await post('/orders', order)).status).toBe(422);
    expect(sim.api.orders()).toEqual([]);
    expect(sim.api.calls()[0].violations).toEqual([]);
  });
});

describe('idempotency keys', () => {
  it('replay the same id for the same fields, however the JSON is laid out', async () => {
    const key = newKey();
    const first = await json(post('/orders', ORDER, key));

    expect(await json(post('/orders', '{ "count": 2, "productid": 1 }', key))).toEqual(first);
    expect(sim.api.calls().map(({ storedId }) => storedId)).toEqual([first.id, undefined]);
    expect(sim.api.orders()).toHaveLength(1);
  });

  it('refuse other fields', async () => {
    const key = newKey();
    await post('/orders', ORDER, key);
    expect((await post('/orders', { ...ORDER, count: 3 }, key)).status).toBe(422);
    expect(sim.api.calls()[1].violations).toEqual([expect.stringContaining('another body')]);
  });
});

describe('the contract', () => {
  it.each<[number, string, () => Promise<Response>]>([
    [401, 'Authenticate', () => post('/orders', ORDER, { authenticate: 'wrong' })],
    [400, 'Idempotency-Key must match format', () => post('/orders', ORDER, { 'idempotency-key': 'abc' })],
    [401, 'Idempotency-Key is missing', () => get('/orders', { method: 'POST' })],
    [415, 'Content-Type', () => post('/orders', ORDER, { 'content-type': 'text/plain' })],
    [400, 'must be JSON', () => post('/orders', '{"productid":')],
    [
      400,
      'UTF-8',
      () => post('/products', Buffer.from('{"name":"é","type":"book","inventory":1}', 'latin1')),
    ],
    [400, 'count must be integer', () => post('/orders', { productid: 1, count: '2' })],
    [400, 'inventory must be <= 101', () => post('/products', { name: 'n', type: 'book', inventory: 102 })],
    [400, 'from-date', () => get('/products?from-date=2025-02-30')],
    [400, 'type', () => get('/products?type=')],
    [400, 'given 2 times', () => get('/products?type=book&type=food')],
    [400, 'pageSize', () => get('/products', { headers: { pageSize: 'ten' } })],
    [400, 'id must be integer', () => get('/orders/seven')],
    [404, 'not a route', () => get('/faults')],
  ])('answers %i and notes "%s"', async (status, violation, call) => {
    expect((await call()).status).toBe(status);
    expect(sim.api.calls()[0].violations.join()).toContain(violation);
    expect(sim.api.calls()[0].storedId).toBeUndefined();
  });

  it('refuses a body over 1 MiB', async () => {
    expect((await post('/orders', ' '.repeat(1024 * 1024 + 1))).status).toBe(413);
  });
});

it('serves under a path prefix only, and keeps the latest calls', async () => {
  const api = await OrderApiSimulator.start({ apiKey: API_KEY, pathPrefix: '/v5/', maxCalls: 2 });
  try {
    expect((await fetch(new URL('/orders', api.url))).status).toBe(404);
    for (const path of ['/orders', '/products']) expect((await fetch(api.url + path)).status).toBe(200);
    expect(api.calls().map(({ path }) => path)).toEqual(['/v5/orders', '/v5/products']);
  } finally {
    await api.close();
  }
});

it('takes overlapping outages in order, and stays closed once closed', async () => {
  const api = await OrderApiSimulator.start({ apiKey: API_KEY });
  try {
    await Promise.all([api.goAway(), api.comeBack(), api.comeBack(), api.goAway(), api.comeBack()]);
    expect((await fetch(`${api.url}/orders`)).status).toBe(200);
    await api.close();
    await api.comeBack();
    await expect(fetch(`${api.url}/orders`)).rejects.toThrow();
  } finally {
    await api.close();
  }
});
