import { Kafka, logLevel, Partitioners } from 'kafkajs';
import request from 'supertest';
import { type ControlPort, openControlPort } from '../../../src/sandbox/control/control-port';
import { type Sandbox, startSandbox } from '../../../src/sandbox/sandbox';

let sandbox: Sandbox;
let control: ControlPort;
const post = (path: string, body?: object | string) => request(control.url).post(path).send(body);
const listOrders = () => request(sandbox.orderApi.url).get('/orders');

beforeAll(async () => {
  sandbox = await startSandbox();
  control = await openControlPort(sandbox);
});
beforeEach(() => post('/reset').expect(204));
afterAll(() => Promise.all([control.close(), sandbox.close()]));

it('scripts the Order API, shows its calls, and removes the rules', async () => {
  const rule = { on: ['GET /orders'], fault: 'answer', status: 429, headers: { 'Retry-After': '7' } };
  await post('/order-api/rules', `\uFEFF${JSON.stringify(rule)}\r\n`).expect(204);
  await listOrders().expect(429).expect('Retry-After', '7');

  await request(control.url).delete('/rules').expect(204);
  await listOrders().expect(200);

  const { body } = await request(control.url).get('/order-api/calls');
  expect(body).toMatchObject([{ fault: 'answer' }, { answer: { status: 200 } }]);
});

it('scripts the broker and shows its records as text', async () => {
  await post('/kafka/rules', { fault: 'reject', times: 1 }).expect(204);
  const kafka = new Kafka({ brokers: [sandbox.kafka.address], logLevel: logLevel.NOTHING });
  const producer = kafka.producer({
    createPartitioner: Partitioners.DefaultPartitioner,
    retry: { retries: 0 },
  });
  await producer.connect();
  const sent = producer.send({ topic: sandbox.topic, messages: [{ value: '茶' }] });
  await expect(sent.finally(() => producer.disconnect())).rejects.toThrow();

  const { body } = await request(control.url).get('/kafka/records');
  expect(body).toMatchObject([{ value: '茶', key: null, outcome: 'rejected' }]);
});

it('takes the Order API away until a reset', async () => {
  await post('/order-api/go-away').expect(204);
  await expect(listOrders()).rejects.toThrow('ECONNREFUSED');
  await post('/reset').expect(204);
  await listOrders().expect(200);
});

it('replaces the manners, and refuses one that it does not know', async () => {
  const put = (manners: object) => request(control.url).put('/order-api/manners').send(manners);
  await put({ ignoresKeys: true, gatewayTimeoutMs: 50 }).expect(204);
  await put({ ignoreKeys: true }).expect(400, /Did you mean ..ignoresKeys/);
  await put({ sellsOut: 'yes' }).expect(400, /sellsOut: expected true or false/);
  await request(control.url).get('/order-api/manners').expect({ ignoresKeys: true, gatewayTimeoutMs: 50 });
});

const on = 'GET /orders';
it.each<[object | string, string]>([
  ['{"on":', 'must be JSON'],
  ['null', 'The body: expected a mapping'],
  ['['.repeat(5000) + ']'.repeat(5000), 'at most 64 deep'],
  [{ on, fault: 'constructor' }, '"constructor" is not known'],
  [{ on }, '"fault" is missing'],
  ['{"fault":"answer","status":200,"body":9007199254740993}', '9007199254740993 cannot be held exactly'],
  ['{"fault":"hang","fault":"drop"}', "Duplicate key 'fault'"],
  [{ on: 'GET /order', fault: 'hang' }, 'Did you mean "GET /orders"?'],
  [{ on, fault: 'delay', delay: 5 }, '"delayMs" is missing. Unknown key "delay"'],
  [{ on, fault: 'answer', status: '503' }, 'status: expected a whole number, found "503"'],
  [{ on, fault: 'answer', status: 200, headers: { 'a b': 'c' } }, 'found "a b"'],
  [{ on, fault: 'answer', status: 200, headers: { Trailer: 'c' } }, 'found "Trailer"'],
  [{ on, fault: 'answer', status: 200, headers: { a: 'b\r\nc: d' } }, 'a: expected printable ASCII'],
])('refuses bad rule %#, and scripts nothing', async (rule, message) => {
  const { body } = await post('/order-api/rules', rule).expect(400);
  expect(body.message).toContain(message);
  await listOrders().expect(200);
});

it('lists its controls for an unknown one', async () => {
  expect((await post('/faults').expect(404)).body.message).toContain('POST /kafka/freeze');
});

it('refuses web pages', async () => {
  await post('/order-api/go-away').set('Origin', 'http://shop.test').expect(403);
  await request(control.url).get('/order-api/calls').set('Host', 'shop.test').expect(403);
  await listOrders().expect(200);
});

it("cannot be reached through the Order API's port", async () => {
  await request(sandbox.orderApi.url).post('/order-api/go-away').expect(404);
});
