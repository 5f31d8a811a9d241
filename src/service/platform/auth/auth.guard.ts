import { Inject, Injectable, type CanActivate, type ExecutionContext, type Provider } from '@nestjs/common';
import { CONFIG, type Config } from '../config/config';
import { headerOf, type Request } from '../http/request';
import { invalidRequest, problem, REPEATED } from '../input/problems';
import type { Authenticate } from './bearer-tokens';
import { subjects } from './caller';

const AUTHENTICATE = Symbol('Authenticate');

/** `null` when tokens are off. jose is loaded only if needed: it is an ES module, which a host's Jest cannot load. */
export const authenticateProvider: Provider = {
  provide: AUTHENTICATE,
  inject: [CONFIG],
  useFactory: async ({ AUTH_ISSUER: issuer, AUTH_AUDIENCE: audience, AUTH_JWKS_URL: jwksUrl }: Config) =>
    issuer && audience && jwksUrl
      ? (await import('./bearer-tokens.js')).bearerTokens({ issuer, audience, jwksUrl })
      : null,
};

/** With tokens on, demands a signed one, and notes its subject. */
@Injectable()
export class AuthGuard implements CanActivate {
  constructor(@Inject(AUTHENTICATE) private readonly authenticate: Authenticate | null) {}

  canActivate(context: ExecutionContext): true | Promise<true> {
    if (!this.authenticate) return true;
    const request = context.switchToHttp().getRequest<Request>();
    const header = headerOf(request, 'Authorization') ?? '';
    if (header === REPEATED) throw invalidRequest(problem('Authorization', 'one header', 'more than one'));
    return this.authenticate(header).then((subject) => {
      subjects.set(request, subject);
      return true;
    });
  }
}
