import axios from 'axios';
import { OrderApiSimulator } from '../../../src/sandbox/order-api/simulator';
import { httpAdapter } from '../../../src/service/order-api/http-adapter';

let orderApi: OrderApiSimulator;
const client = () => axios.create({ adapter: httpAdapter, baseURL: orderApi.url });
beforeEach(async () => void (orderApi = await OrderApiSimulator.start({ apiKey: 'k' })));
afterEach(() => orderApi.close());

it("honours axios's config and interceptors", async () => {
  const http = client();
  http.interceptors.request.use((config) => ({ ...config, headers: config.headers.set('X-Team', 'ours') }));
  const { data } = await http.get('products', {
    params: { type: 'book' },
    auth: { username: 'a', password: 'b' },
  });
  expect(data).toHaveLength(4);
  expect(orderApi.calls()).toMatchObject([
    { query: { type: 'book' }, headers: { 'x-team': 'ours', authorization: 'Basic YTpi' } },
  ]);
  await expect(http.get('/orders/1')).rejects.toMatchObject({ response: { status: 404 } });
});

it('ends a call at its signal', async () => {
  const stop = new AbortController();
  orderApi.script({ on: 'GET /orders', fault: 'hang' });
  orderApi.once('call', () => stop.abort());
  await expect(client().get('/orders', { signal: stop.signal })).rejects.toMatchObject({
    code: 'ERR_CANCELED',
  });
});

it('gives an error its request only if that may have arrived', async () => {
  orderApi.script({ on: 'GET /orders', fault: 'drop' });
  const failure = () =>
    client()
      .get('/orders', { headers: { Connection: 'close' } })
      .catch((error) => error);
  expect((await failure()).request).toBeDefined();
  await orderApi.goAway();
  expect((await failure()).request).toBeUndefined();
});
