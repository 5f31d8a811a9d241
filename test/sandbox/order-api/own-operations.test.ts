import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import request from 'supertest';
import { OrderApiSimulator } from '../../../src/sandbox';

const ADDED = `paths:
  /shelves/{shelf}/products/{id}:
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer, format: int64, example: 1 } }
    get:
      parameters: [{ name: full, in: query, schema: { type: boolean } }]
      responses:
        '200': { content: { application/json: { example: { id: 12 } } } }
    put:
      requestBody:
        content:
          application/json:
            schema: { type: array, items: { $ref: '#/components/schemas/NewOrder' } }
  /orders/latest:
    get: {}
`;
const PATH = '/shelves/top%20left/products/3';
let api: OrderApiSimulator;

beforeAll(async () => {
  const dir = mkdtempSync(join(tmpdir(), 'contract-'));
  const contractFile = join(dir, 'order-api.yaml');
  const ours = readFileSync(join(__dirname, '../../../spec/order-api.yaml'), 'utf8');
  writeFileSync(contractFile, ours.replace('paths:\n', ADDED));
  api = await OrderApiSimulator.start({ apiKey: 'key', contractFile });
  rmSync(dir, { recursive: true });
});
beforeEach(() => api.reset());
afterAll(() => api.close());

it('answers an added operation as scripted, and then with its example', async () => {
  api.answerNext('GET /shelves/{shelf}/products/{id}', { id: 3 });
  await request(api.url).get(`${PATH}?full=true`).expect(200, { id: 3 });
  await request(api.url).get(PATH).expect(200, { id: 12 });
  expect(api.calls()[0]).toMatchObject({ params: { shelf: 'top left', id: '3' }, violations: [] });
});

it('holds calls to the added operation', async () => {
  await request(api.url)
    .get('/shelves/a/products/x')
    .expect(400, /id must be integer/);
  await request(api.url)
    .put(PATH)
    .send([{ count: 1 }])
    .expect(400, /productid/);
});

it('asks for a script where it knows no answer', async () => {
  await request(api.url)
    .get('/orders/latest')
    .expect(501, /GET \/orders\/latest has no answer/);
});

it('refuses a rule for a route that the contract lacks', () => {
  expect(() => api.answerNext('GET /order', [])).toThrow('The contract has no GET /order. Its routes are');
});
