import { createPublicKey, type JsonWebKey } from 'node:crypto';
import type { Config } from '../service/platform/config/config';
import { describeError } from '../service/platform/observability/logger';
import { note, ok, problem, type Finding } from './finding';

const MEND = "Set AUTH_JWKS_URL to the jwks_uri in the issuer's /.well-known/openid-configuration.";

function canVerify(key: JsonWebKey): boolean {
  try {
    createPublicKey({ key, format: 'jwk' });
    return key.use !== 'enc';
  } catch {
    return false;
  }
}

export async function checkIssuer({ AUTH_JWKS_URL: url, AUTH_DISABLED }: Config): Promise<Finding[]> {
  if (!url) {
    const gate = AUTH_DISABLED
      ? 'Something in front must decide who gets in.'
      : 'It listens on loopback only.';
    return [note(`They are off. ${gate}`)];
  }
  const { createRemoteJWKSet } = await import('jose');
  const keys = createRemoteJWKSet(url);
  try {
    await keys.reload();
  } catch (error) {
    const { cause = error } = error as Error;
    return [problem(`The issuer's keys cannot be fetched: ${describeError(cause)}.`, MEND)];
  }
  const signing = keys.jwks()?.keys.filter((key) => canVerify({ ...key }));
  return signing?.length
    ? [ok(`The issuer publishes ${signing.length} key${signing.length > 1 ? 's' : ''} for signatures.`)]
    : [problem('The issuer publishes no key for signatures.', MEND)];
}
