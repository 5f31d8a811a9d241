import { setTimeout as sleep } from 'node:timers/promises';
import type { Config } from '../config/config';
import { Failure } from '../errors/failure';
import { KafkaConnection } from './kafka-connection';

/** Keeps a stream of searches from becoming a storm of connections while Kafka is away. */
const RECONNECT_PAUSE_MS = 50;

export const notAcknowledged = (): Failure =>
  new Failure('publish-not-acked', 'Kafka did not acknowledge the search event in time.');

/** Sends batches over one connection, and makes a new one after any trouble (EVENT-6). It throws Failures. */
export class Producer {
  private connections: KafkaConnection[] = [];
  private current: KafkaConnection | undefined;
  private reconnectAtMs = 0;

  constructor(private readonly config: Config) {}

  async connect(): Promise<void> {
    if (this.current?.intact) return;
    this.close();
    const pauseMs = this.reconnectAtMs - performance.now();
    if (pauseMs > 0) await sleep(pauseMs);
    this.reconnectAtMs = performance.now() + RECONNECT_PAUSE_MS;

    // All bootstrap servers are asked at once, so that a dead one costs no time.
    this.connections = this.config.KAFKA_BOOTSTRAP_SERVERS.map(
      (server) => new KafkaConnection(this.config, server),
    );
    const first = Promise.any(this.connections.map((connection) => connection.open()));
    this.current = await this.within(this.config.KAFKA_PUBLISH_TIMEOUT_MS, first);
    for (const connection of this.connections) if (connection !== this.current) connection.close();
  }

  async send(events: object[], timeoutMs: number): Promise<void> {
    await this.within(timeoutMs, this.current?.send(events) ?? Promise.reject(new Error('not connected')));
  }

  close(): void {
    for (const connection of this.connections.splice(0)) connection.close();
    this.current = undefined;
  }

  private async within<T>(timeoutMs: number, work: Promise<T>): Promise<T> {
    let timer: NodeJS.Timeout | undefined;
    const deadline = new Promise<never>((_resolve, reject) => {
      timer = setTimeout(() => reject(notAcknowledged()), timeoutMs).unref();
    });
    try {
      return await Promise.race([work, deadline]);
    } catch (error) {
      this.close();
      throw asFailure(error);
    } finally {
      clearTimeout(timer);
    }
  }
}

function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  let root = (error instanceof AggregateError ? error.errors[0] : error) as Error;
  while (root.cause) root = root.cause as Error;
  return root.name === 'KafkaJSProtocolError'
    ? new Failure('publish-rejected', 'Kafka rejected the search event.', { cause: root.message })
    : new Failure('kafka-down', 'Kafka cannot be reached.', { cause: root.message });
}
