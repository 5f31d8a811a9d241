import { jwtVerify } from 'jose';
import { Failure } from '../../errors/failure';
import { describeError } from '../observability/logger';
import type { Identity } from './caller';
import { issuerKeys } from './issuer-keys';

export interface TokenRules {
  issuer: string;
  audience: string;
  jwksUrl: URL;
  adminScope: string;
}

const CLOCK_TOLERANCE_SECONDS = 5;

function invalidToken(message: string, challenge: string = 'Bearer error="invalid_token"'): Failure {
  return new Failure('invalid-token', message, { headers: { 'WWW-Authenticate': challenge } });
}

/** Says whom an `Authorization` header's token names, or throws a Failure. */
export type Authenticate = (header: string) => Promise<Identity>;

export function bearerTokens({ issuer, audience, jwksUrl, adminScope }: TokenRules): Authenticate {
  const keys = issuerKeys(jwksUrl);
  const rules = { issuer, audience, requiredClaims: ['exp', 'sub'], clockTolerance: CLOCK_TOLERANCE_SECONDS };

  return async (header) => {
    const token = /^Bearer +(\S+)$/i.exec(header)?.[1];
    if (!token) throw invalidToken('Expected the header "Authorization: Bearer TOKEN".', 'Bearer');
    const { payload } = await jwtVerify(token, keys, rules).catch((error: unknown) => {
      throw error instanceof Failure
        ? error
        : invalidToken(`The bearer token is refused: ${describeError(error)}.`);
    });
    const subject: unknown = payload.sub;
    // OpenID Connect allows 255 characters.
    if (typeof subject !== 'string' || !/^[^\p{Cc}\p{Cs}]{1,255}$/u.test(subject)) {
      throw invalidToken('The bearer token is refused: its subject must be text of at most 255 characters.');
    }
    // ACCESS-3. Issuers give each claim as a list, or as names with spaces between.
    const scopes = [payload.scope, payload.scp, payload.roles].flatMap((claim): unknown =>
      typeof claim === 'string' ? claim.split(' ') : claim,
    );
    return { subject, admin: scopes.includes(adminScope) };
  };
}
