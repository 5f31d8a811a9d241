import type { FastifyInstance } from 'fastify';
import { describeError, type Logger } from '../observability/logger';
import type { Metrics } from '../observability/metrics';
import { traceOf } from '../observability/trace';
import { isProbe } from './probes';

/**
 * One line and one count for each answer, also when the caller has hung up. It names the route,
 * not the URL: a monitor's id is all that guards it, and a query may hold anything (SAFE-2).
 */
export function logRequests(fastify: FastifyInstance, logger: Logger, metrics: Metrics): void {
  fastify.addHook('onSend', (request, reply, _payload, done) => {
    const { failure } = request;
    const { statusCode: status, elapsedTime } = reply;
    const route = request.is404 ? 'unknown' : `${request.method} ${request.routeOptions.url ?? ''}`;
    metrics.request(route, status, failure?.code ?? '', elapsedTime);

    const { requestId, traceparent } = traceOf(request);
    const line = { requestId, traceparent, route, status, durationMs: Math.round(elapsedTime * 10) / 10 };
    if (!failure) logger[isProbe(request) ? 'debug' : 'info'](line, 'answered');
    else if (status < 500) logger.info({ ...line, code: failure.code }, 'answered');
    else {
      const { cause } = failure.details;
      const detail =
        cause instanceof Error ? cause.stack : cause === undefined ? undefined : describeError(cause);
      logger[status === 500 ? 'error' : 'warn'](
        { ...line, code: failure.code, cause: detail },
        failure.message,
      );
    }
    done();
  });
}
