import '../support/lazy-modules';
import { openPlayground, type Playground } from '../../src/teach/playground/server';
import { exchange, type Request } from '../../src/teach/stage/http';

let playground: Playground;
beforeAll(async () => (playground = await openPlayground({ docsUrl: '/docs' })));
afterAll(() => playground.close());

const ORDER = {
  operation: 'order',
  text: '{"productid":1,"count":2}',
  orderApi: 'works',
  retries: 'works',
  kafka: 'works',
};
const send = (request: Request) => exchange(playground.url, request, new AbortController().signal);
const play = (choice: object, headers = {}) =>
  send({ method: 'POST', path: '/play', headers, body: JSON.stringify({ ...ORDER, ...choice }) });

it.concurrent.each([
  [{ orderApi: 'drops', retries: 'recovers' }, 'ended with 201: 4 attempts, 1 order stored'],
  [{ orderApi: 'drops', retries: 'refuses' }, 'Error-Code: creation-refused'],
  [{ orderApi: 'drops', retries: 'garbles' }, 'ended with 502'],
  [{ orderApi: 'late', retries: 'hangs' }, 'Error-Code: monitor-expired'],
  [{ orderApi: 'away' }, 'Error-Code: order-api-down'],
  [{ orderApi: 'throttles' }, 'Error-Code: creation-throttled'],
  [{ orderApi: 'denies', operation: 'orders', text: 'orderId=7' }, 'Error-Code: order-api-denied'],
  [
    { operation: 'search', text: 'from-date=2020-01-01&to-date=2030-01-01', kafka: 'away' },
    'Error-Code: kafka-down',
  ],
  [{ operation: 'search', text: 'type=é b\r\nX: y' }, 'Error-Code: invalid-request'],
])('%j leads to %s', async (choice, outcome) => {
  const { body } = await play(choice);
  expect(body).toContain(outcome);
  expect(JSON.parse(body.trim().split('\n').at(-1)!)).toHaveProperty('done');
});

it.concurrent.each([
  { Origin: 'https://shop.example' },
  { Origin: 'null' },
  { Origin: 'http://127.0.0.1:1' },
  { Host: 'shop.example' },
])('refuses a request with %j', async (headers) => {
  expect((await play({}, headers)).status).toBe(403);
  expect((await send({ method: 'GET', path: '/', headers: headers as never })).status).toBe(403);
});

it.concurrent.each([
  [{ kafka: 'constructor' }, '"kafka" must be one of works, late'],
  [{ text: 'x'.repeat(4001) }, '4000 characters at most'],
])('names what is wrong with a choice (%#)', async (choice, message) => {
  const { status, body } = await play(choice);
  expect(status).toBe(400);
  expect(JSON.parse(body).error).toContain(message);
});
