import type { Failure } from '../errors/failure';
import type { Config } from '../platform/config/config';
import { KafkaConnection, type Delivery, type Leaders } from './kafka-connection';
import type { Stamp } from './kafkajs-mends';

/** Kafka works on one request of a connection at a time, so batches that overlap need one each. */
const MAX_CONNECTIONS = 8;
/** Under load, events gather for at least this long: a request costs far more CPU than a record. */
const MIN_BATCH_GAP_MS = 3;

/** The connections to one broker. */
export class Broker {
  /** What last went wrong, unless records have been acknowledged since. */
  lastFailure: Failure | undefined;
  /** When the last attempt to connect began, if it failed. */
  failedAttemptAtMs = -Infinity;
  sentAtMs = 0;
  private attemptAtMs = -Infinity;
  private roundTripMs = 0;
  private readonly opening = new Set<KafkaConnection>();
  private readonly idle = new Set<KafkaConnection>();
  private readonly busy = new Set<KafkaConnection>();

  constructor(
    private readonly config: Config,
    readonly address: string,
    private readonly onChange: (leaders?: Leaders) => void,
  ) {}

  get inFlight(): number {
    return this.busy.size;
  }

  /** How many connections have opened and are still good. */
  get connections(): number {
    return this.idle.size + this.busy.size;
  }

  /** The time until it can take a batch. Batches are spread over a round trip, so that none waits a whole one. */
  waitMs(): number {
    if (this.idle.size === 0) return Infinity;
    if (this.busy.size === 0) return 0;
    const gapMs = Math.max(MIN_BATCH_GAP_MS, this.roundTripMs / this.connections);
    return Math.max(0, this.sentAtMs + gapMs - performance.now());
  }

  /** Opens another connection if none is free. */
  grow(pauseMs: number): void {
    if (this.idle.size === 0 && this.connections + this.opening.size < MAX_CONNECTIONS) this.connect(pauseMs);
  }

  /** Does nothing within `pauseMs` of the last attempt. The connections at most double in one go. */
  connect(pauseMs: number): void {
    if (performance.now() < this.attemptAtMs + pauseMs) return;
    if (this.opening.size < Math.max(1, this.connections)) void this.open();
  }

  /** Whether a connection is free, and believes that the broker leads this partition. */
  canTake(partition: number): boolean {
    const [connection] = this.idle;
    return connection?.partitions.includes(partition) ?? false;
  }

  async send(events: object[], stamp?: Stamp): Promise<Delivery> {
    const [connection] = this.idle;
    if (!connection) return 'not-stored';
    this.idle.delete(connection);
    this.busy.add(connection);
    const sentAtMs = (this.sentAtMs = performance.now());
    try {
      return await connection.send(events, stamp);
    } finally {
      if (this.busy.delete(connection)) {
        this.idle.add(connection);
        this.lastFailure = undefined;
        this.roundTripMs = performance.now() - sentAtMs;
      }
      this.onChange();
    }
  }

  /** Closes the free connections that believe in other partitions than these. */
  closeStale(partitions: number[] = []): void {
    for (const connection of this.idle) {
      if (String(connection.partitions) !== String(partitions)) connection.close();
    }
  }

  close(): void {
    for (const connection of [...this.opening, ...this.idle, ...this.busy]) connection.close();
  }

  private async open(): Promise<void> {
    const attemptAtMs = (this.attemptAtMs = performance.now());
    const connection: KafkaConnection = new KafkaConnection(this.config, this.address, (failure) =>
      this.forget(connection, failure),
    );
    this.opening.add(connection);
    const leaders = await connection.open().catch(() => undefined);
    this.failedAttemptAtMs = leaders ? -Infinity : attemptAtMs;
    const isUseful = connection.partitions.length > 0 && this.connections < MAX_CONNECTIONS;
    if (this.opening.delete(connection) && isUseful) this.idle.add(connection);
    else connection.close();
    this.onChange(leaders);
  }

  private forget(connection: KafkaConnection, failure: Failure): void {
    this.idle.delete(connection);
    const wasAtWork = this.opening.delete(connection) || this.busy.delete(connection);
    if (!wasAtWork) return;
    this.lastFailure = failure;
    // A broker that has fallen silent gets no more records until it answers a new connection (SAFE-7).
    if (failure.code === 'publish-not-acked') for (const other of this.idle) other.close();
  }
}
