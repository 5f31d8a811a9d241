/** Rules, or clauses of them, that cannot be seen from outside, each with the test file that covers it instead. */
export const NOT_OBSERVABLE: Record<string, string> = {
  // A monitor that has backed off far resumes within 15 seconds.
  'DURABLE-1': 'test/service/monitors/storage-suite.ts',
  // Replicas on PostgreSQL.
  'DURABLE-2': 'test/interop/service/postgres.interop.ts',
  // Pauses level off at a minute.
  'DURABLE-5': 'test/service/monitors/monitors.test.ts',
  // Codes are listed in the service's docs.
  'EXACT-4': 'test/docs/generated.test.ts',
  // No secret in a metric on another port.
  'SAFE-2': 'test/service/observability/observability.test.ts',
  // Records awaiting Kafka are bounded.
  'SAFE-4': 'test/service/events/events.test.ts',
  // One broker of several fails.
  'SAFE-7': 'test/service/events/cluster.test.ts',
  // Answers are bounded in sum.
  'SAFE-8': 'test/service/http/large-answers.test.ts',
  // The database's clock, and queries that end on the server.
  'SAFE-9': 'test/interop/service/shared-postgres.interop.ts',
};
