import { randomBytes } from 'node:crypto';
import type { MonitorRow } from '../database/tables';
import type { Failure } from '../errors/failure';
import type { Trace } from '../observability/trace';
import type { CreationRequest } from '../order-api/order-api';
import { nextAttempt } from './retry-schedule';

interface Header {
  name: string;
  value: string;
}

/** MONITOR-4 */
export interface MonitorResponse {
  statusCode: number;
  body: object;
  headers: Header[];
}

/** MONITOR-2 */
export interface MonitorView {
  request: { method: 'POST'; body: unknown; headers: Header[] };
  response?: MonitorResponse;
}

/** SAFE-3: 52 random bits under a leading 1, so always 16 digits and below 2^53. */
export function randomMonitorId(): number {
  return 2 ** 52 + Number(randomBytes(8).readBigUInt64BE() >> 12n);
}

export function newMonitor(id: number, request: CreationRequest, subject: string, trace: Trace): MonitorRow {
  const nowMs = Date.now();
  return {
    id,
    subject,
    path: request.path,
    body: request.body,
    idempotency_key: request.idempotencyKey,
    request_id: trace.requestId,
    traceparent: trace.traceparent ?? null,
    created_at_ms: nowMs,
    attempts: 0,
    due_at_ms: nowMs + nextAttempt(0).pauseMs,
    not_before_ms: 0,
    lease: null,
    ended_at_ms: null,
    status: null,
    response: null,
    retried_as: null,
  };
}

export function requestOf(monitor: MonitorRow): CreationRequest {
  return { path: monitor.path, body: monitor.body, idempotencyKey: monitor.idempotency_key };
}

export function traceOfMonitor(monitor: MonitorRow): Trace {
  return { requestId: monitor.request_id, traceparent: monitor.traceparent ?? undefined };
}

export function createdResponse(id: number): MonitorResponse {
  return { statusCode: 201, body: { id }, headers: [] };
}

export function failedResponse(failure: Failure): MonitorResponse {
  const headers = Object.entries(failure.headers()).map(([name, value]) => ({ name, value }));
  return { statusCode: failure.status, body: failure.body(), headers };
}

/** None of the caller's headers is stored, so none can be shown (MONITOR-6). */
export function viewOf({ body, response }: MonitorRow): MonitorView {
  const request = { method: 'POST' as const, body: JSON.parse(body) as unknown, headers: [] };
  return response === null ? { request } : { request, response: JSON.parse(response) as MonitorResponse };
}
