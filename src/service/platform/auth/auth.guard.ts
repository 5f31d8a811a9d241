import { Inject, Injectable, type CanActivate, type ExecutionContext, type Provider } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { Failure } from '../../errors/failure';
import { CONFIG, type Config } from '../config/config';
import { Admission } from '../http/admission';
import { headerOf, type Request } from '../http/request';
import { invalidRequest, problem, REPEATED } from '../input/problems';
import type { Authenticate } from './bearer-tokens';
import { identities } from './caller';

const AUTHENTICATE = Symbol('Authenticate');

/** With tokens on, the handler needs `AUTH_ADMIN_SCOPE` (ACCESS-3). */
export const AdminOnly = Reflector.createDecorator<undefined, true>({ transform: () => true });

/** `null` when tokens are off. jose is loaded only if needed: it is an ES module, which a host's Jest cannot load. */
export const authenticateProvider: Provider = {
  provide: AUTHENTICATE,
  inject: [CONFIG],
  useFactory: async (config: Config) => {
    const { AUTH_ISSUER: issuer, AUTH_AUDIENCE: audience, AUTH_JWKS_URL: jwksUrl } = config;
    if (!issuer || !audience || !jwksUrl) return null;
    const { bearerTokens } = await import('./bearer-tokens.js');
    return bearerTokens({ issuer, audience, jwksUrl, adminScope: config.AUTH_ADMIN_SCOPE });
  },
};

/** With tokens on, demands a signed one, and notes whom it names. */
@Injectable()
export class AuthGuard implements CanActivate {
  constructor(
    @Inject(AUTHENTICATE) private readonly authenticate: Authenticate | null,
    @Inject(CONFIG) private readonly config: Config,
    private readonly reflector: Reflector,
    private readonly admission: Admission,
  ) {}

  canActivate(context: ExecutionContext): true | Promise<true> {
    return this.authenticate ? this.check(context, this.authenticate) : true;
  }

  private async check(context: ExecutionContext, authenticate: Authenticate): Promise<true> {
    const request = context.switchToHttp().getRequest<Request>();
    const header = headerOf(request, 'Authorization') ?? '';
    if (header === REPEATED) throw invalidRequest(problem('Authorization', 'one header', 'more than one'));
    const identity = await authenticate(header);
    identities.set(request, identity);

    if (!identity.admin && this.reflector.get<true | undefined>(AdminOnly.KEY, context.getHandler())) {
      const message = `Expected ${this.config.AUTH_ADMIN_SCOPE} in the token's scope, scp or roles.`;
      const headers = { 'WWW-Authenticate': 'Bearer error="insufficient_scope"' };
      throw new Failure('not-admin', message, { headers });
    }
    this.admission.takeSubjectsPlace(request, identity.subject);
    return true;
  }
}
