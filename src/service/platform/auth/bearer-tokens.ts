import { createRemoteJWKSet, errors, jwtVerify } from 'jose';
import { Failure } from '../../errors/failure';
import { describeError } from '../observability/logger';

export interface TokenRules {
  issuer: string;
  audience: string;
  jwksUrl: URL;
}

const KEYS_TIMEOUT_MS = 2000;
const CLOCK_TOLERANCE_SECONDS = 5;

function invalidToken(message: string, challenge: string = 'Bearer error="invalid_token"'): Failure {
  return new Failure('invalid-token', message, { headers: { 'WWW-Authenticate': challenge } });
}

/** Gives the subject of an `Authorization` header's token, or throws a Failure. */
export type Authenticate = (header: string) => Promise<string>;

export function bearerTokens({ issuer, audience, jwksUrl }: TokenRules): Authenticate {
  const remoteKeys = createRemoteJWKSet(jwksUrl, { timeoutDuration: KEYS_TIMEOUT_MS });

  /** Keys that cannot be fetched are our trouble, not the caller's: a 401 would sign them out. */
  const keyFor: (...token: Parameters<typeof remoteKeys>) => ReturnType<typeof remoteKeys> = (...token) =>
    remoteKeys(...token).catch((error: unknown) => {
      const tokenAtFault = [
        errors.JWKSNoMatchingKey,
        errors.JWKSMultipleMatchingKeys,
        errors.JOSENotSupported,
      ];
      if (tokenAtFault.some((kind) => error instanceof kind)) throw error;
      const details = { cause: describeError(error), retryAfterSeconds: 1 };
      throw new Failure('token-keys-down', "The token issuer's keys cannot be fetched.", details);
    });

  return async (header) => {
    const token = /^Bearer +(\S+)$/i.exec(header)?.[1];
    if (!token) throw invalidToken('Expected the header "Authorization: Bearer TOKEN".', 'Bearer');
    const rules = {
      issuer,
      audience,
      requiredClaims: ['exp', 'sub'],
      clockTolerance: CLOCK_TOLERANCE_SECONDS,
    };
    const { payload } = await jwtVerify(token, keyFor, rules).catch((error: unknown) => {
      throw error instanceof Failure
        ? error
        : invalidToken(`The bearer token is refused: ${describeError(error)}.`);
    });
    const subject: unknown = payload.sub;
    if (typeof subject === 'string' && /^[^\p{Cc}\p{Cs}]+$/u.test(subject)) return subject;
    throw invalidToken('The bearer token is refused: its subject must be text.');
  };
}
