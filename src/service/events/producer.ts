import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable } from '@nestjs/common';
import { CONFIG, type Config } from '../platform/config/config';
import { Failure } from '../errors/failure';
import { within } from '../platform/time/within';
import { KafkaConnection } from './kafka-connection';

/** Keeps a stream of searches from becoming a storm of connections while Kafka is away. */
const RECONNECT_PAUSE_MS = 50;

export const notAcknowledged = (): Failure =>
  new Failure('publish-not-acked', 'Kafka did not acknowledge the search event in time.');

/** Sends batches over one connection, and makes a new one after any trouble (EVENT-6). It throws Failures. */
@Injectable()
export class Producer {
  private connections: KafkaConnection[] = [];
  private current: KafkaConnection | undefined;
  private reconnectAtMs = 0;

  constructor(@Inject(CONFIG) private readonly config: Config) {}

  async connect(): Promise<void> {
    if (this.current?.intact) return;
    this.close();
    const pauseMs = this.reconnectAtMs - performance.now();
    if (pauseMs > 0) await sleep(pauseMs);
    this.reconnectAtMs = performance.now() + RECONNECT_PAUSE_MS;

    // All bootstrap servers are asked at once, so that a dead one costs no time.
    this.connections = this.config.KAFKA_BOOTSTRAP_SERVERS.map((server) => this.connectionTo(server));
    const first = Promise.any(this.connections.map((connection) => connection.open()));
    this.current = await this.orClose(this.config.KAFKA_PUBLISH_TIMEOUT_MS, first);
    for (const connection of this.connections) if (connection !== this.current) connection.close();
  }

  async send(events: object[], timeoutMs: number): Promise<void> {
    const sending = this.current?.send(events) ?? Promise.reject(new Error('not connected'));
    await this.orClose(timeoutMs, sending);
  }

  close(): void {
    for (const connection of this.connections.splice(0)) connection.close();
    this.current = undefined;
  }

  protected connectionTo(server: string): KafkaConnection {
    return new KafkaConnection(this.config, server);
  }

  private async orClose(timeoutMs: number, work: Promise<KafkaConnection>): Promise<KafkaConnection> {
    try {
      const connection = await within(timeoutMs, work);
      if (connection) return connection;
      throw notAcknowledged();
    } catch (error) {
      this.close();
      throw asFailure(error);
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
