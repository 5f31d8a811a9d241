import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { FailureFilter } from '../../errors/failure.filter';
import { CONFIG, type Config } from '../config/config';
import { invalidRequest, problem } from '../input/problems';
import { LOGGER } from '../observability/logger';
import { Metrics } from '../observability/metrics';
import { traceOf } from '../observability/trace';
import { Admission } from './admission';
import { allowOrigins, SECURITY_HEADERS } from './browser-headers';
import { logRequests } from './request-log';
import { unknownRoute } from './unknown-route';
import { rawResponse, unreadableRequest } from './unreadable-request';

// All that `serve` does below Nest: limits, admission, and the errors that come before routing.

const MAX_HEADER_BYTES = 16 * 1024;
/** SAFE-4: the time in which a whole request must arrive. */
const REQUEST_TIMEOUT_MS = 10_000;
/** At shutdown, time for the last answers to leave before their connections are cut. */
const FLUSH_MS = 1000;

const commonHeaders = (requestId: string): Record<string, string> => ({
  ...SECURITY_HEADERS,
  'x-request-id': requestId,
});

/** Fastify with our limits, and with our error body for requests that it cannot read. */
export function createHttpAdapter(config: Config): FastifyAdapter {
  return new FastifyAdapter({
    requestTimeout: REQUEST_TIMEOUT_MS,
    keepAliveTimeout: config.KEEP_ALIVE_TIMEOUT_MS,
    // Ends a connection whose caller has stopped reading, but never one that is waiting for us.
    connectionTimeout: config.ORDER_API_TIMEOUT_MS + config.KAFKA_PUBLISH_TIMEOUT_MS + 30_000,
    http: {
      maxHeaderSize: MAX_HEADER_BYTES,
      headersTimeout: REQUEST_TIMEOUT_MS,
      connectionsCheckingInterval: 1000,
      // Node's own refusal has no body; ours is below.
      requireHostHeader: false,
    },
    routerOptions: { maxParamLength: MAX_HEADER_BYTES },
    // A HEAD would run a search, and publish it.
    exposeHeadRoutes: false,
    return503OnClosing: false,
    skipMiddie: true,
    genReqId: (request: IncomingMessage) => traceOf(request).requestId,
    frameworkErrors: (error: Error, request: FastifyRequest, reply: FastifyReply) => {
      const failure = invalidRequest(`The request cannot be read: ${error.message}.`).withOutcome('none');
      void reply
        .code(failure.status)
        .headers({ ...commonHeaders(request.id), ...failure.headers() })
        .send(failure.body());
    },
    clientErrorHandler: ({ code }, socket) => {
      if (socket.writable) socket.write(rawResponse(unreadableRequest(code), commonHeaders(randomUUID())));
      socket.destroy();
    },
  });
}

/** These are Fastify's hooks, since Nest's guards and interceptors run only for known routes. Their order matters. */
export function addHooks(app: NestFastifyApplication): void {
  const fastify = app.getHttpAdapter().getInstance();
  const admission = app.get(Admission);
  app.useGlobalFilters(app.get(FailureFilter));

  admission.paceArrivals(fastify);
  fastify.addHook('onRequest', (request, reply, done) => {
    void reply.headers(SECURITY_HEADERS).header('x-request-id', request.id);
    done();
  });
  const { CORS_ORIGINS: origins } = app.get<symbol, Config>(CONFIG);
  if (origins) allowOrigins(app, origins);
  // After the plugins, so that these refusals have the CORS headers too.
  void fastify.after(() => {
    fastify.addHook('onRequest', (request, _reply, done) => {
      const lacksHost = request.headers.host === undefined && request.raw.httpVersion === '1.1';
      if (lacksHost) done(invalidRequest(problem('Host', 'a host name', 'nothing')));
      // The CORS plugin has a route for every OPTIONS, and has answered the preflights by now.
      else done(request.is404 || request.method === 'OPTIONS' ? unknownRoute(request) : undefined);
    });
    admission.admit(fastify);
    logRequests(fastify, app.get(LOGGER), app.get(Metrics));
  });
  fastify.addHook('preClose', (done) => {
    setTimeout(() => fastify.server.closeAllConnections(), FLUSH_MS).unref();
    done();
  });
}
