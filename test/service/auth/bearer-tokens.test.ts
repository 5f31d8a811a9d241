import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from 'jose';
import Sqlite from 'libsql';
import {
  A_NEW_PRODUCT,
  AN_ORDER,
  type Bff,
  expectFailure,
  monitorOf,
  startBff,
  withBff,
} from '../../support/bff';
import { eventually } from '../../support/eventually';
import { monitorsCommand, unknownOutcomes } from '../monitors/support';

const CLAIMS = { iss: 'https://issuer.example', aud: 'bff', sub: 'first', exp: 4_000_000_000 };
let keys: Awaited<ReturnType<typeof generateKeyPair>>;
let newKeys: object[];
let issuerIsDown: boolean;
const issuer = createServer(async (request, response) => {
  if (request.url !== '/keys' || issuerIsDown) response.writeHead(500).end();
  else
    response.end(
      JSON.stringify({ keys: [{ ...(await exportJWK(keys.publicKey)), kid: 'old' }, ...newKeys] }),
    );
});

beforeAll(async () => {
  keys = await generateKeyPair('ES256');
  await once(issuer.listen(0, '127.0.0.1'), 'listening');
});
beforeEach(() => void ([newKeys, issuerIsDown] = [[], false]));
afterEach(() => jest.restoreAllMocks());
afterAll(() => void issuer.close());

const bearer = async (claims = {}, key = keys.privateKey, kid = 'old') => ({
  Authorization: `Bearer ${await new SignJWT({ ...CLAIMS, ...claims }).setProtectedHeader({ alg: 'ES256', kid }).sign(key)}`,
});
function withTokens(test: (bff: Bff) => Promise<unknown>, path = '/keys', settings = {}) {
  const AUTH_JWKS_URL = `http://127.0.0.1:${(issuer.address() as AddressInfo).port}${path}`;
  return withBff({ AUTH_ISSUER: CLAIMS.iss, AUTH_AUDIENCE: CLAIMS.aud, AUTH_JWKS_URL, ...settings }, test);
}

it('takes only a valid token, and leaves the probes open', () =>
  withTokens(async (bff) => {
    const refused = [
      {},
      { Authorization: 'Basic abc' },
      { Authorization: 'Bearer abc' },
      { Authorization: `Bearer ${new UnsecuredJWT(CLAIMS).encode()}` },
      await bearer({}, (await generateKeyPair('ES256')).privateKey),
      ...(await Promise.all(
        [{ iss: 'x' }, { aud: 'x' }, { exp: 1 }, { exp: undefined }, { sub: '' }, { sub: undefined }].map(
          (claims) => bearer(claims),
        ),
      )),
    ];
    for (const headers of refused) {
      expectFailure(
        await bff
          .order()
          .set(headers)
          .expect('WWW-Authenticate', /^Bearer/),
        401,
        'invalid-token',
      );
    }
    expect(bff.orderApi.calls()).toEqual([]);

    const headers = await bearer();
    await bff.order().set(headers).expect(201);
    await bff.get('/health').expect(200);
    await bff.get('/ready').expect(200);
    expect(JSON.stringify([bff.log, bff.orderApi.calls()])).not.toContain(headers.Authorization.slice(7));
  }));

it('keeps monitors and keys to their subject', () =>
  withTokens(async (bff) => {
    const [first, second] = [await bearer(), await bearer({ sub: 'second' })];
    bff.orderApi.script({ on: 'POST /orders', fault: 'answer', status: 409 });
    const monitor = monitorOf(await bff.order().set(first).set('Idempotency-Key', 'k'));
    await bff.get(monitor).set(first).expect(200);
    expectFailure(await bff.get(monitor).set(second), 404, 'unknown-monitor');
    expect(monitorOf(await bff.order().set(second).set('Idempotency-Key', 'k'))).not.toBe(monitor);
  }));

it("answers 503, not 401, when the issuer's keys cannot be fetched", () =>
  withTokens(
    async (bff) => expectFailure(await bff.order().set(await bearer()), 503, 'token-keys-down'),
    '/broken',
  ));

it('takes a key that was published a moment ago, and keeps the last good keys through an outage', () =>
  withTokens(async (bff) => {
    const fresh = await generateKeyPair('ES256');
    const signedAnew = await bearer({}, fresh.privateKey, 'new');
    await bff.get('/orders').set(signedAnew).expect(401);
    newKeys = [{ ...(await exportJWK(fresh.publicKey)), kid: 'new' }];
    await bff.get('/orders').set(signedAnew).expect(200);

    issuerIsDown = true;
    const [now, dateNow] = [performance.now.bind(performance), Date.now];
    jest.spyOn(performance, 'now').mockImplementation(() => now() + 3_600_000);
    jest.spyOn(Date, 'now').mockImplementation(() => dateNow() + 3_600_000);
    expectFailure(
      await bff.get('/orders').set(await bearer({}, fresh.privateKey, 'newer')),
      503,
      'token-keys-down',
    );
    await bff.get('/orders').set(signedAnew).expect(200);
  }));

it('ACCESS-2: a subject sees only the orders that it created here, however it learnt their ids', () =>
  withTokens(async (bff) => {
    const [first, second] = [await bearer(), await bearer({ sub: 'second' })];
    const idsFor = async (token: object, query = '') =>
      (await bff.get(`/orders${query}`).set(token).expect(200)).body.map(({ id }: any) => id);
    const older = bff.orderApi.addOrder(AN_ORDER).id;
    const direct = (await bff.order().set(first).expect(201)).body.id;
    const theirs = (await bff.order().set(second).expect(201)).body.id;

    bff.orderApi.script({ on: 'POST /orders', times: 1, fault: 'answer', status: 409 });
    const monitor = monitorOf(await bff.order().set(first));
    const deferred = await eventually(async () => (await bff.get(monitor).set(first)).body.response.body.id);

    bff.orderApi.script({ on: 'POST /orders', times: 1, fault: 'store-then-answer', status: 500 });
    await bff.order().set(first).expect(503);
    const [[unknown], found] = [await unknownOutcomes(bff), bff.orderApi.orders().at(-1)!.id];
    const resolve = (id: number) => monitorsCommand(bff, 'resolve', `${unknown.id}`, '--created', `${id}`);
    expect([unknown.subject, (await resolve(theirs)).code, (await resolve(found)).code]).toEqual([
      'first',
      2,
      0,
    ]);

    expect([await idsFor(first), await idsFor(second)]).toEqual([[direct, deferred, found], [theirs]]);
    for (const id of [older, theirs]) expect(await idsFor(first, `?orderId=${id}`)).toEqual([]);
    expect(await idsFor(first, `?orderId=${direct}`)).toEqual([direct]);
    expect(await idsFor(await bearer({ scope: 'product-bff:admin' }))).toHaveLength(5);
    expect(bff.log).toContainEqual(expect.objectContaining({ route: 'POST /orders', subject: 'second' }));
  }));

it('ACCESS-2: no id is told before its owner is on disk', () =>
  withTokens(async (bff) => {
    const token = await bearer();
    const holder = new Sqlite(bff.env.DATABASE_URL.replace('sqlite:', ''), { timeout: 5000 });
    bff.orderApi.once('call', () => holder.exec('begin immediate'));
    expectFailure(await bff.order().set(token).expect('Creation-Outcome', 'unknown'), 503, 'outcome-unknown');
    holder.exec('rollback');
    holder.close();
    await eventually(() => bff.get('/orders').set(token).expect(200, [bff.orderApi.orders()[0]]));
  }));

it('ACCESS-2: a monitor stays readable when tokens are switched on or off', () =>
  withTokens(async (bff) => {
    const open = await startBff(bff.sandbox, { DATABASE_URL: bff.env.DATABASE_URL });
    bff.orderApi.script({ on: 'POST /orders', fault: 'answer', status: 409 });
    await bff
      .get(monitorOf(await open.order()))
      .set(await bearer())
      .expect(200);
    await open.get(monitorOf(await bff.order().set(await bearer()))).expect(200);
    await open.close();
  }));

it('ACCESS-3: creating a product needs the scope, in any of its claims', () =>
  withTokens(
    async (bff) => {
      const create = async (claims: object) =>
        bff
          .post('/products')
          .set(await bearer(claims))
          .send(A_NEW_PRODUCT);
      for (const claims of [{}, { scope: 'chiefs' }, { scope: 'product-bff:admin' }, { groups: ['chief'] }]) {
        const refused = await create(claims);
        expectFailure(refused, 403, 'not-admin');
        expect(refused.headers['creation-outcome']).toBe('none');
      }
      expect(bff.orderApi.calls()).toEqual([]);
      for (const claims of [
        { scope: 'a chief' },
        { scp: ['chief'] },
        { scp: 'chief b' },
        { roles: ['a', 'chief'] },
      ])
        expect((await create(claims)).status).toBe(201);
    },
    '/keys',
    { AUTH_ADMIN_SCOPE: 'chief' },
  ));

it.each([
  ['requests', { MAX_IN_FLIGHT: '8' }, { on: 'GET /orders', fault: 'hang' }],
  ['open calls', { MAX_IN_FLIGHT: '8', ORDER_API_TIMEOUT_MS: '1000' }, { on: 'POST /orders', fault: 'hang' }],
  ['pending monitors', { MAX_PENDING_MONITORS: '8' }, { on: 'POST /orders', fault: 'answer', status: 409 }],
])('one subject can use up only a quarter of the %s', (_what, settings, rule: any) =>
  withTokens(
    async (bff) => {
      const [first, second] = [await bearer(), await bearer({ sub: 'second' })];
      bff.orderApi.script({ ...rule, when: (call: any) => call.body?.count !== 7 });
      for (let sent = 0; sent < 2; sent++) {
        if (rule.on === 'POST /orders') monitorOf(await bff.order().set(first));
        else
          bff
            .get('/orders')
            .set(first)
            .end(() => {});
      }
      await eventually(() => expect(bff.orderApi.calls().length).toBeGreaterThanOrEqual(2));

      const another = { ...AN_ORDER, count: 7 };
      expectFailure(
        await bff.order(another).set(first).expect('Retry-After', '1'),
        503,
        'subject-overloaded',
      );
      expect([201, 202]).toContain((await bff.order(another).set(second)).status);
    },
    '/keys',
    settings,
  ),
);
