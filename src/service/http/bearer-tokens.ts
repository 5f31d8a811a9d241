import type { FastifyInstance } from 'fastify';
import { createRemoteJWKSet, errors, jwtVerify } from 'jose';
import { Failure } from '../errors/failure';
import { invalidRequest, problem } from '../input/validate';
import { describeError } from '../observability/logger';
import { isProbe } from './probes';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** For a page: a browser cannot send a token when it opens one. */
    needsNoToken?: boolean;
  }
}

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

/** Demands a signed token on every operation, and notes its subject. */
export function demandTokens(fastify: FastifyInstance, { issuer, audience, jwksUrl }: TokenRules): void {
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

  async function subjectOf(token: string): Promise<string> {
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
  }

  fastify.addHook('onRequest', async (request) => {
    if (isProbe(request) || request.routeOptions.config.needsNoToken) return;
    const [header = '', ...more] = request.raw.headersDistinct.authorization ?? [];
    if (more.length > 0) throw invalidRequest(problem('Authorization', 'one header', 'more than one'));
    const token = /^Bearer +(\S+)$/i.exec(header)?.[1];
    if (!token) throw invalidToken('Expected the header "Authorization: Bearer TOKEN".', 'Bearer');
    request.subject = await subjectOf(token);
  });
}
