import { createHash, randomBytes, randomUUID } from 'node:crypto';
import type { CreationOutcome, HttpError } from '../errors/failure';
import type { Caller } from '../platform/auth/caller';
import type { Monitor } from '../platform/database/tables';
import type { Trace } from '../platform/observability/trace';

export type { Monitor };

/** MONITOR-4 */
export interface MonitorResponse {
  statusCode: number;
  body: object;
  headers: { name: string; value: string }[];
}

/** How a creation ended: with an id, or with an error that states its outcome. */
export type Ending = number | HttpError;

const hash = (...parts: string[]): string => createHash('sha256').update(JSON.stringify(parts)).digest('hex');

/** SAFE-3: 52 random bits under a leading 1, so always 16 digits and below 2^53. */
export function randomMonitorId(): number {
  return 2 ** 52 + Number(randomBytes(8).readBigUInt64BE() >> 12n);
}

/** Every creation has a monitor from its start. Most are answered in time, and theirs is never shown or stored. */
export function newMonitor(path: string, body: string, caller: Caller, callerKey?: string): Monitor {
  const idempotencyKey = randomUUID();
  return {
    id: randomMonitorId(),
    creation_key: callerKey === undefined ? idempotencyKey : hash(caller.subject, callerKey),
    generation: 1,
    request_hash: hash(path, body),
    subject: caller.subject,
    path,
    body,
    idempotency_key: idempotencyKey,
    request_id: caller.requestId,
    traceparent: caller.traceparent ?? null,
    tracestate: caller.tracestate ?? null,
    created_at_ms: Date.now(),
    accepted: 0,
    attempts: 0,
    due_at_ms: 0,
    not_before_ms: 0,
    lease: null,
    may_exist: 0,
    ended_at_ms: null,
    status: null,
    response: null,
    created_id: null,
    resolved_at_ms: null,
  };
}

/** An ended monitor never changes (MONITOR-4), so a fresh try is a new one, with the old one's key and doubt. */
export function successorOf(ended: Monitor, fresh: Monitor): Monitor {
  const { creation_key, request_hash, idempotency_key, may_exist } = ended;
  return {
    ...fresh,
    creation_key,
    request_hash,
    idempotency_key,
    may_exist,
    generation: ended.generation + 1,
  };
}

/** TRUTH-1, over all tries so far. One that is still under way may yet store. */
export function outcomeOf(monitor: Monitor | undefined): CreationOutcome {
  return monitor && (monitor.may_exist || monitor.ended_at_ms === null) ? 'unknown' : 'none';
}

export function traceOfMonitor({ request_id: requestId, traceparent, tracestate }: Monitor): Trace {
  return { requestId, traceparent: traceparent ?? undefined, tracestate: tracestate ?? undefined };
}

/** The columns that an ending sets. */
export function endedWith(ending: Ending): Partial<Monitor> {
  const created = typeof ending === 'number';
  const response: MonitorResponse = created
    ? { statusCode: 201, body: { id: ending }, headers: [] }
    : {
        statusCode: ending.status,
        body: ending.body(),
        headers: Object.entries(ending.headers()).map(([name, value]) => ({ name, value })),
      };
  return {
    lease: null,
    ended_at_ms: Date.now(),
    status: response.statusCode,
    response: JSON.stringify(response),
    ...(created && { created_id: ending }),
    ...((created || ending.details.outcome === 'unknown') && { may_exist: 1 }),
  };
}
