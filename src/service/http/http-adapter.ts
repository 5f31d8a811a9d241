import { randomUUID } from 'node:crypto';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Config } from '../config/config';
import { sendFailure } from '../errors/failure.filter';
import { unknownRoute } from '../errors/unknown-route';
import { rawResponse, unreadableRequest } from '../errors/unreadable-request';
import { invalidRequest, problem } from '../input/validate';
import { requestIdOf } from '../observability/trace';
import { SECURITY_HEADERS } from './browser-headers';
import { paceArrivals } from './pacing';

const MAX_BODY_BYTES = 64 * 1024;
const MAX_HEADER_BYTES = 16 * 1024;
/** SAFE-4: the time in which a whole request must arrive. */
const REQUEST_TIMEOUT_MS = 10_000;
/** At shutdown, time for the last answers to leave before their connections are cut. */
const FLUSH_MS = 1000;

/** Fastify with our limits, and with our error body for the errors that it raises before any handler runs. */
export function createHttpAdapter(config: Config): FastifyAdapter {
  const adapter = new FastifyAdapter({
    bodyLimit: MAX_BODY_BYTES,
    requestTimeout: REQUEST_TIMEOUT_MS,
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
    genReqId: requestIdOf,
    frameworkErrors: (error: Error, request: FastifyRequest, reply: FastifyReply) =>
      sendFailure(error, reply.headers({ ...SECURITY_HEADERS, 'x-request-id': request.id })),
    clientErrorHandler: ({ code }, socket) => {
      const headers = { ...SECURITY_HEADERS, 'x-request-id': randomUUID() };
      if (socket.writable) socket.write(rawResponse(unreadableRequest(code), headers));
      socket.destroy();
    },
  });

  const fastify = adapter.getInstance<FastifyInstance>();
  // Bodies reach the handlers as bytes, whatever their media type: see input/json-body.ts.
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));

  paceArrivals(fastify);
  fastify.addHook('onRequest', (request, reply, done) => {
    void reply.headers(SECURITY_HEADERS).header('x-request-id', request.id);
    const lacksHost = request.headers.host === undefined && request.raw.httpVersion === '1.1';
    if (lacksHost) done(invalidRequest(problem('Host', 'a host name', 'nothing')));
    else done(request.is404 ? unknownRoute(request) : undefined);
  });
  fastify.addHook('preClose', (done) => {
    setTimeout(() => fastify.server.closeAllConnections(), FLUSH_MS).unref();
    done();
  });
  return adapter;
}
