/** Times are milliseconds since 1970, by the replicas' clocks. */
export interface MonitorRow {
  id: number;
  /** The bearer token's subject, or '' when tokens are off. */
  subject: string;
  path: '/products' | '/orders';
  body: string;
  /** The key towards the Order API. */
  idempotency_key: string;
  request_id: string;
  traceparent: string | null;
  created_at_ms: number;
  attempts: number;
  /** When any replica may next take it: after a pause, or when its lease runs out. */
  due_at_ms: number;
  /** The Order API's `Retry-After`, which a restart does not cut short. */
  not_before_ms: number;
  lease: string | null;
  ended_at_ms: number | null;
  status: number | null;
  /** The monitor's `response`, as JSON. */
  response: string | null;
  /** The monitor that an operator started to find this one's unknown outcome. */
  retried_as: number | null;
}

export interface CallerKeyRow {
  /** A hash of the subject and the caller's `Idempotency-Key`. */
  key_hash: string;
  /** A hash of the route and the validated fields. */
  request_hash: string;
  idempotency_key: string;
  /** The id that its monitor has, or will have if it comes to need one. */
  monitor_id: number;
  created_id: number | null;
  used_at_ms: number;
}

export interface Tables {
  monitors: MonitorRow;
  caller_keys: CallerKeyRow;
  schema_migrations: { version: number };
}
