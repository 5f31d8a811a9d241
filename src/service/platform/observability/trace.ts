import { randomUUID } from 'node:crypto';
import type { Request } from '../http/request';

/** Ties a request's log lines to its calls to the Order API. It never goes to Kafka (EVENT-3). */
export interface Trace {
  requestId: string;
  traceparent: string | undefined;
}

const REQUEST_ID = /^[\w.:/+=@-]{1,128}$/;
const TRACEPARENT = /^(?!ff)[\da-f]{2}-(?!0{32})[\da-f]{32}-(?!0{16})[\da-f]{16}-[\da-f]{2}$/;

/** A malformed tracing header is dropped, not refused: it is no part of what the caller asks for. */
function wellFormed(header: unknown, form: RegExp): string | undefined {
  return typeof header === 'string' && form.test(header) ? header : undefined;
}

export function traceOf({ headers, id }: Pick<Request, 'headers' | 'id'>): Trace {
  return {
    requestId: wellFormed(headers['x-request-id'], REQUEST_ID) ?? wellFormed(id, REQUEST_ID) ?? randomUUID(),
    traceparent: wellFormed(headers.traceparent, TRACEPARENT),
  };
}

export function traceHeaders({ requestId, traceparent }: Trace): Record<string, string> {
  return traceparent ? { 'X-Request-Id': requestId, traceparent } : { 'X-Request-Id': requestId };
}
