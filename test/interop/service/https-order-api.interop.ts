import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { OrderApiSimulator } from '../../../src/sandbox/order-api/simulator';
import { expectFailure, withBff } from '../../support/bff';

const dir = mkdtempSync(join(tmpdir(), 'product-bff-'));
let orderApi: OrderApiSimulator;

function certify(name: string, ...more: string[]) {
  const options = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=${name}`;
  execFileSync('openssl', [...options.split(' '), '-keyout', `${name}.key`, '-out', `${name}.pem`, ...more], {
    cwd: dir,
    stdio: 'ignore',
  });
}

beforeAll(async () => {
  certify('ca');
  certify('other-ca');
  certify('api', '-CA', 'ca.pem', '-CAkey', 'ca.key', '-addext', 'subjectAltName=IP:127.0.0.1');
  const tls = { key: readFileSync(join(dir, 'api.key')), cert: readFileSync(join(dir, 'api.pem')) };
  orderApi = await OrderApiSimulator.start({ apiKey: 'k3y', tls });
});
beforeEach(() => orderApi.reset());
afterAll(() => orderApi.close().finally(() => rmSync(dir, { recursive: true })));

const trusting = (file: string) => ({
  ORDER_API_URL: orderApi.url,
  ORDER_API_KEY: 'k3y',
  ORDER_API_CA_FILE: file && join(dir, file),
});

it('reaches an HTTPS Order API that the private CA signed', () =>
  withBff(trusting('ca.pem'), async (bff) => {
    await bff.search().expect(200);
    await bff.order().expect(201);
  }));

it.each(['', 'other-ca.pem'])('sends nothing to one that it cannot trust (CA file %j)', (file) =>
  withBff(trusting(file), async (bff) => {
    expectFailure(await bff.order(), 503, 'order-api-down');
    expect(orderApi.calls()).toEqual([]);
    expect(bff.log.at(-1).cause).toMatch(/certificate/);
  }),
);
