import { Catch, HttpException, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Failure } from './failure';
import { unknownRoute } from './unknown-route';

declare module 'fastify' {
  interface FastifyRequest {
    /** Why the request failed, for its log line. */
    failure?: Failure;
  }
}

/** The one way out for every error, whether it came from our code, from Nest or from Fastify. */
@Catch()
export class FailureFilter implements ExceptionFilter {
  catch(error: unknown, host: ArgumentsHost): void {
    sendFailure(error, host.switchToHttp().getResponse<FastifyReply>());
  }
}

export function sendFailure(error: unknown, reply: FastifyReply): void {
  const failure = asFailure(error, reply.request);
  reply.request.failure = failure;
  // ERROR-2: a 429 has no body.
  void reply
    .code(failure.status)
    .headers(failure.headers())
    .send(failure.status === 429 ? undefined : failure.body());
}

function asFailure(error: unknown, request: FastifyRequest): Failure {
  if (error instanceof Failure) return error;
  const status =
    error instanceof HttpException
      ? error.getStatus()
      : (error as { statusCode?: number } | null)?.statusCode;

  if (status === 404) return unknownRoute(request);
  if (status === 413) return new Failure('body-too-large', 'The body may be 64 KiB at most, and is larger.');
  // INPUT-1: never 415.
  if (status === 415) {
    const found = JSON.stringify(request.headers['content-type'] ?? '');
    return new Failure('invalid-request', `Content-Type: expected application/json, found ${found}.`);
  }
  if (status !== undefined && status < 500) {
    return new Failure('invalid-request', `The request cannot be read: ${(error as Error).message}.`);
  }
  return new Failure('internal-error', `The service failed; its log has request ${request.id}.`, {
    cause: error,
  });
}
