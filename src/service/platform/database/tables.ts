/** One row of `monitors`. Times are milliseconds since 1970, by the replicas' clocks. */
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
  created_at_ms: number;
  /** A 202 has promised that it is followed up. */
  accepted: 0 | 1;
  /** Retries so far. */
  attempts: number;
  /** When any replica may next take it: after a pause, or when its lease runs out. */
  due_at_ms: number;
  /** The Order API's `Retry-After`, which a restart does not cut short. */
  not_before_ms: number;
  /** The replica that is working on it. */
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

export interface Tables {
  monitors: Monitor;
  schema_migrations: { version: number };
}
