import type { FastifyRequest } from 'fastify';
import { traceOf, type Trace } from '../observability/trace';

declare module 'fastify' {
  interface FastifyRequest {
    /** The bearer token's subject, when tokens are on. */
    subject?: string;
  }
}

export interface Caller extends Trace {
  /** Whose monitors and keys these are. With tokens off, everyone is the same subject, ''. */
  subject: string;
}

export function callerOf(request: FastifyRequest): Caller {
  const { requestId, traceparent } = traceOf(request);
  return { requestId, traceparent, subject: request.subject ?? '' };
}
