import { Inject, Module, type OnModuleInit } from '@nestjs/common';
import { APP_FILTER, HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance } from 'fastify';
import { CONFIG, type Config } from '../config/config';
import { FailureFilter } from '../errors/failure.filter';
import { LOGGER, type Logger } from '../observability/logger';
import { Metrics } from '../observability/metrics';
import { Admission } from './admission';
import { paceStarts } from './pacing';
import { logRequests } from './request-log';

/** What every request passes through. These are Fastify hooks, since Nest's guards run only for known routes. */
@Module({ providers: [Admission, { provide: APP_FILTER, useClass: FailureFilter }], exports: [Admission] })
export class HttpModule implements OnModuleInit {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    @Inject(LOGGER) private readonly logger: Logger,
    private readonly host: HttpAdapterHost,
    private readonly admission: Admission,
    private readonly metrics: Metrics,
  ) {}

  async onModuleInit(): Promise<void> {
    const fastify = this.host.httpAdapter.getInstance<FastifyInstance>();
    this.admission.install(fastify);
    paceStarts(fastify);
    logRequests(fastify, this.logger, this.metrics);

    const { AUTH_ISSUER: issuer, AUTH_AUDIENCE: audience, AUTH_JWKS_URL: jwksUrl } = this.config;
    if (issuer && audience && jwksUrl) {
      (await import('./bearer-tokens.js')).demandTokens(fastify, { issuer, audience, jwksUrl });
    }
  }
}
