import { randomUUID } from 'node:crypto';
import { createTraceState, type SpanContext } from 'opentelemetry-api';
import type { Request } from '../http/request';

/** Ties a request's log lines to its calls to the Order API. It never goes to Kafka (EVENT-3). */
export interface Trace {
  requestId: string;
  traceparent: string | undefined;
  tracestate?: string | undefined;
}

const REQUEST_ID = /^[\w.:/+=@-]{1,128}$/;
const TRACEPARENT = /^(?!ff)[\da-f]{2}-(?!0{32})[\da-f]{32}-(?!0{16})[\da-f]{16}-[\da-f]{2}$/;

const spans = new WeakMap<object, SpanContext>();

/** Under a tracing SDK, the request's own span takes the place of its caller's. */
export const noteSpan = (request: object, span: SpanContext): void => void spans.set(request, span);

/** A malformed tracing header is dropped, not refused: it is no part of what the caller asks for. */
function wellFormed(header: unknown, form: RegExp): string | undefined {
  return typeof header === 'string' && form.test(header) ? header : undefined;
}

export function traceOf(request: Pick<Request, 'headers' | 'id'>): Trace {
  const { headers, id } = request;
  const requestId =
    wellFormed(headers['x-request-id'], REQUEST_ID) ?? wellFormed(id, REQUEST_ID) ?? randomUUID();
  const span = spans.get(request);
  const traceparent = span
    ? `00-${span.traceId}-${span.spanId}-${span.traceFlags.toString(16).padStart(2, '0')}`
    : wellFormed(headers.traceparent, TRACEPARENT);
  if (!traceparent) return { requestId, traceparent };
  const state = span ? span.traceState : createTraceState(String(headers.tracestate ?? ''));
  return { requestId, traceparent, tracestate: state?.serialize() || undefined };
}

/** In lower case, as an SDK writes them, so that its own replace these and there is one of each. */
export function traceHeaders({ requestId, traceparent, tracestate }: Trace): Record<string, string> {
  if (!traceparent) return { 'X-Request-Id': requestId };
  return { 'X-Request-Id': requestId, traceparent, ...(tracestate && { tracestate }) };
}
