import { generateKeyPairSync, sign } from 'node:crypto';
import { createServer } from 'node:http';
import { Listener } from '../../sandbox/listener';
import type { Environment } from '../../service/platform/config/environment';

const [ISSUER, AUDIENCE] = ['sandbox', 'product-bff'];
const keys = generateKeyPairSync('ed25519');

/** The header of a signed-in shopper, who has no admin scope. */
export function asShopper(): Record<string, string> {
  const claims = { iss: ISSUER, aud: AUDIENCE, sub: 'shopper', exp: Math.round(Date.now() / 1000) + 600 };
  const signed = [{ alg: 'EdDSA' }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
  const signature = sign(null, Buffer.from(signed), keys.privateKey).toString('base64url');
  return { Authorization: `Bearer ${signed}.${signature}` };
}

export async function openIssuer(
  state: 'up' | 'down',
): Promise<{ settings: Environment; close: () => Promise<void> }> {
  const published = JSON.stringify({ keys: [keys.publicKey.export({ format: 'jwk' })] });
  const server = createServer((_request, response) =>
    state === 'up' ? response.end(published) : response.writeHead(503).end(),
  );
  const listener = new Listener(server, '127.0.0.1', 0);
  await listener.open();
  return {
    settings: {
      AUTH_ISSUER: ISSUER,
      AUTH_AUDIENCE: AUDIENCE,
      AUTH_JWKS_URL: `http://${listener.address}/keys`,
    },
    close: () => listener.close(),
  };
}
