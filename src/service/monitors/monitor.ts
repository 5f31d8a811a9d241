import { createHash, randomBytes, randomUUID } from 'node:crypto';
import { HttpError } from '../errors/failure';
import type { Trace } from '../platform/observability/trace';

/** One creation and its follow-up: a row of `monitors`. Times are milliseconds since 1970, by the database's clock. */
export interface Monitor {
  id: number;
  /** Shared by all monitors of one creation: a hash of the subject and the caller's key, or else our own key. */
  creation_key: string;
  /** 1, and one more for each fresh try. The pair is unique, so of requests that race, one makes the call. */
  generation: number;
  /** A hash of the route and the validated fields. */
  request_hash: string;
  /** The bearer token's subject, or '' when tokens are off. */
  subject: string;
  path: string;
  body: string;
  /** The key towards the Order API. */
  idempotency_key: string;
  request_id: string;
  traceparent: string | null;
  tracestate: string | null;
  /** When it was stored; until then 0. */
  created_at_ms: number;
  /** A caller has got 202 for it, so it is followed up. Until then it only keeps resends from calling. */
  accepted: 0 | 1;
  /** Retries so far. */
  attempts: number;
  /** When any replica may next take it: after a pause, or when its lease runs out. */
  due_at_ms: number;
  /** The Order API's `Retry-After`, which a restart does not cut short. */
  not_before_ms: number;
  /** The replica that is working on it. A new monitor has none until it is stored. */
  lease: string | null;
  /** A try that is over may have stored it. */
  may_exist: 0 | 1;
  ended_at_ms: number | null;
  status: number | null;
  /** The monitor's `response`, as JSON. */
  response: string | null;
  /** From the Order API, or from an operator. */
  created_id: number | null;
  /** When an operator recorded what really happened. */
  resolved_at_ms: number | null;
}

declare module '../platform/database/tables' {
  interface Tables {
    monitors: Monitor;
  }
}

/** MONITOR-4 */
export interface MonitorResponse {
  statusCode: number;
  body: object;
  headers: { name: string; value: string }[];
}

/** How a creation ended: with an id, or with an error that states its outcome. */
export type Ending = { id: number } | HttpError;

const hash = (...parts: string[]): string => createHash('sha256').update(JSON.stringify(parts)).digest('hex');

/** SAFE-3: 52 random bits under a leading 1, so always 16 digits and below 2^53. */
export function randomMonitorId(): number {
  return 2 ** 52 + Number(randomBytes(8).readBigUInt64BE() >> 12n);
}

/** Every creation has a monitor from its start. Most are answered in time, and theirs is never shown or stored. */
export function newMonitor(
  path: string,
  body: string,
  caller: Trace & { subject: string },
  callerKey?: string,
): Monitor {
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
    created_at_ms: 0,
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

export function traceOfMonitor({ request_id: requestId, traceparent, tracestate }: Monitor): Trace {
  return { requestId, traceparent: traceparent ?? undefined, tracestate: tracestate ?? undefined };
}

/** The columns that an ending sets. The store adds the time. */
export function endedWith(ending: Ending): Partial<Monitor> {
  const ended = (response: MonitorResponse): Partial<Monitor> => ({
    status: response.statusCode,
    response: JSON.stringify(response),
  });
  if (!(ending instanceof HttpError)) {
    return { ...ended({ statusCode: 201, body: ending, headers: [] }), created_id: ending.id, may_exist: 1 };
  }
  const headers = Object.entries(ending.headers()).map(([name, value]) => ({ name, value }));
  const may_exist = ending.details.outcome === 'unknown' ? 1 : 0;
  return { ...ended({ statusCode: ending.status, body: ending.body(), headers }), may_exist };
}
