import { EventEmitter, once } from 'node:events';
import { type AddressInfo, createServer, isIPv6, type Socket } from 'node:net';
import { type BrokerEvents, BrokerState } from './broker-state';
import type { CapturedRecord } from './captured-record';
import { Connection } from './connection';
import type { BrokerRule } from './faults';
import { ERROR } from './wire/errors';

export type { CapturedRecord } from './captured-record';
export type { BrokerRule } from './faults';

export interface CaptureBrokerOptions {
  topics: string[];
  host?: string;
  port?: number;
  /** How many of the newest records are kept. */
  maxRecords?: number;
  /** Whether a client that asks for it gets a missing topic created. On by default, as in Kafka. */
  autoCreateTopics?: boolean;
}

const DEFAULT_MAX_RECORDS = 100_000;
const MAX_CONNECTIONS = 1000;

/** A test instrument that speaks Kafka's protocol. It keeps what it is sent, and fails on demand. */
export class CaptureBroker extends EventEmitter<BrokerEvents> {
  private readonly state: BrokerState;
  private readonly connections = new Set<Connection>();
  private readonly server = createServer({ noDelay: true }, (socket) => this.accept(socket));
  private readonly host: string;
  private port: number;
  private closed = false;
  private lastChange: Promise<unknown> = Promise.resolve();

  private constructor(options: CaptureBrokerOptions) {
    super();
    this.host = options.host ?? '127.0.0.1';
    this.port = options.port ?? 0;
    this.server.maxConnections = MAX_CONNECTIONS;
    this.state = new BrokerState(
      this,
      options.maxRecords ?? DEFAULT_MAX_RECORDS,
      options.autoCreateTopics ?? true,
    );
    for (const topic of options.topics) {
      if (this.state.topics.create(topic) === ERROR.invalidTopic) {
        throw new Error(
          `${JSON.stringify(topic)} is not a Kafka topic name: use 1 to 249 letters, digits, ".", "_" or "-".`,
        );
      }
    }
  }

  static async start(options: CaptureBrokerOptions): Promise<CaptureBroker> {
    const broker = new CaptureBroker(options);
    await broker.comeBack();
    return broker;
  }

  /** `host:port` */
  get address(): string {
    return `${isIPv6(this.host) ? `[${this.host}]` : this.host}:${this.port}`;
  }

  /** Oldest first, with those rejected or never answered. */
  records(topic: string): CapturedRecord[] {
    return this.state.journal.records(topic);
  }

  /** The topics it started with, and those that clients have created. */
  topics(): string[] {
    return this.state.topics.names();
  }

  /** What it was sent and does not support, by name. These are its own shortcomings, not the client's. */
  limits(): string[] {
    return [...this.state.limits];
  }

  script(given: BrokerRule): { remove(): void } {
    const rule = { ...given };
    this.state.faults.add(rule);
    return {
      remove: () => {
        this.state.faults.remove(rule);
        for (const connection of this.connections) connection.endSilence(rule);
      },
    };
  }

  /** Accepts connections and captures records, but answers nothing until `thaw`. */
  freeze(): void {
    this.state.frozen = true;
  }

  thaw(): void {
    this.state.frozen = false;
    for (const connection of this.connections) connection.advance();
  }

  /** Ends open connections and refuses new ones. */
  goAway(): Promise<void> {
    return this.inTurn(async () => {
      if (!this.server.listening) return;
      this.server.close();
      for (const connection of this.connections) connection.close();
      await once(this.server, 'close');
    });
  }

  /** Listens again, on the same port. */
  comeBack(): Promise<void> {
    return this.inTurn(async () => {
      if (this.server.listening || this.closed) return;
      await once(this.server.listen(this.port, this.host), 'listening');
      this.port = (this.server.address() as AddressInfo).port;
    });
  }

  /** Forgets rules, records and limits, and thaws. Topics and offsets stay, since clients remember them. */
  reset(): void {
    this.state.faults.clear();
    for (const connection of this.connections) connection.endSilence();
    this.thaw();
    this.state.journal.clear();
    this.state.limits.clear();
  }

  close(): Promise<void> {
    this.closed = true;
    return this.goAway();
  }

  private inTurn(change: () => Promise<void>): Promise<void> {
    const changed = this.lastChange.then(change);
    this.lastChange = changed.catch(() => undefined);
    return changed;
  }

  private accept(socket: Socket): void {
    const host = (socket.localAddress ?? this.host).replace(/^::ffff:/, '');
    const connection = new Connection(socket, this.state, { host, port: this.port });
    this.connections.add(connection);
    socket.on('close', () => this.connections.delete(connection));
  }
}
