import { Failure } from '../errors/failure';

export function notAcknowledged(cause?: unknown): Failure {
  return new Failure('publish-not-acked', 'Kafka did not acknowledge the search event in time.', { cause });
}

/** What kafkajs or a socket threw, as a Failure. */
export function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  // A host name with several addresses fails with one error for each.
  let root = (error instanceof AggregateError ? error.errors[0] : error) as Error;
  while (root.cause) root = root.cause as Error;
  return root.name === 'KafkaJSProtocolError'
    ? new Failure('publish-rejected', 'Kafka rejected the search event.', { cause: root.message })
    : new Failure('kafka-down', 'Kafka cannot be reached.', { cause: root.message });
}
