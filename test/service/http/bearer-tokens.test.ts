import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from 'jose';
import { type Bff, expectFailure, monitorOf, withBff } from '../../support/bff';

const CLAIMS = { iss: 'https://issuer.example', aud: 'bff', sub: 'first', exp: 4_000_000_000 };
let keys: Awaited<ReturnType<typeof generateKeyPair>>;
const issuer = createServer(async (request, response) => {
  if (request.url !== '/keys') response.writeHead(500).end();
  else response.end(JSON.stringify({ keys: [await exportJWK(keys.publicKey)] }));
});

beforeAll(async () => {
  keys = await generateKeyPair('ES256');
  await once(issuer.listen(0, '127.0.0.1'), 'listening');
});
afterAll(() => void issuer.close());

const bearer = async (claims = {}, key = keys.privateKey) => ({
  Authorization: `Bearer ${await new SignJWT({ ...CLAIMS, ...claims }).setProtectedHeader({ alg: 'ES256' }).sign(key)}`,
});
function withTokens(test: (bff: Bff) => Promise<unknown>, path = '/keys') {
  const AUTH_JWKS_URL = `http://127.0.0.1:${(issuer.address() as AddressInfo).port}${path}`;
  return withBff({ AUTH_ISSUER: CLAIMS.iss, AUTH_AUDIENCE: CLAIMS.aud, AUTH_JWKS_URL }, test);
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
