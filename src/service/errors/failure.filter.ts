import { STATUS_CODES } from 'node:http';
import { Catch, HttpException, Inject, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { requestErrors, type Request } from '../platform/http/request';
import { LOGGER, type Logger } from '../platform/observability/logger';
import { Metrics } from '../platform/observability/metrics';
import { traceOf } from '../platform/observability/trace';
import { Failure, HttpError } from './failure';

/** The one way out for every error. */
@Catch()
export class FailureFilter implements ExceptionFilter {
  constructor(
    private readonly adapterHost: HttpAdapterHost,
    @Inject(LOGGER) private readonly logger: Logger,
    private readonly metrics: Metrics,
  ) {}

  catch(thrown: unknown, host: ArgumentsHost): void {
    const request = host.switchToHttp().getRequest<Request>();
    const response = host.switchToHttp().getResponse<unknown>();
    let error = this.asHttpError(thrown, request);
    // TRUTH-1: an error with no outcome yet came before any call. Only a defect can strike after one too.
    if (request.method === 'POST' && !error.details.outcome) {
      error = error.withOutcome(error.status === 500 ? 'unknown' : 'none');
    }
    requestErrors.set(request, error);
    this.metrics.instruments?.errors.inc({ code: error.code });

    const { httpAdapter } = this.adapterHost;
    for (const [name, value] of Object.entries(error.headers())) httpAdapter.setHeader(response, name, value);
    // ERROR-2: a 429 has no body.
    httpAdapter.reply(response, error.status === 429 ? undefined : error.body(), error.status);
  }

  private asHttpError(thrown: unknown, request: Request): HttpError {
    if (thrown instanceof HttpError) return thrown;
    // Nest's own exceptions keep their status. Their code is its reason phrase, such as `not-found`.
    if (thrown instanceof HttpException) {
      const reason = STATUS_CODES[thrown.getStatus()] ?? 'Error';
      const code = reason.toLowerCase().replace(/\W+/g, '-');
      return new HttpError(thrown.getStatus(), code, thrown.message || reason, { cause: thrown.cause });
    }
    const { requestId } = traceOf(request);
    this.logger.error(
      { requestId, cause: thrown instanceof Error ? thrown.stack : String(thrown) },
      'a defect',
    );
    return new Failure('internal-error', `The service failed; its log has request ${requestId}.`);
  }
}
