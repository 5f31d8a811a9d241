import { Inject, Injectable } from '@nestjs/common';
import type { Failure } from '../errors/failure';
import { CONFIG, type Config } from '../platform/config/config';
import { within } from '../platform/time/within';
import { Broker } from './broker';
import type { Delivery, Leaders } from './kafka-connection';
import { notAcknowledged } from './kafka-failures';
import type { Stamp } from './kafkajs-mends';

/** Keeps a stream of searches from becoming a storm of connections. */
const CONNECT_PAUSE_MS = 50;
/** The same while a batch waits for its partition's new leader. */
const ELECTION_PAUSE_MS = 250;
/** The same while one broker is in trouble and others work. */
const SLOW_PAUSE_MS = 1000;
/** A leader that moves is noticed by its refusal. A partition that is added, or returns, only by asking. */
const LEADERS_MAX_AGE_MS = 30_000;

/**
 * Gives each batch to the least busy broker that leads a partition and has a connection ready, so that one
 * broker's trouble stays its own (SAFE-7). Records have no key, so any partition will do.
 */
@Injectable()
export class Producer {
  /** The bootstrap servers, and the leaders that any of them has named. */
  private brokers: Broker[];
  private leaders: Leaders = new Map();
  private askedAtMs = -Infinity;
  private readonly waiting = new Set<() => void>();
  private closed = false;

  constructor(@Inject(CONFIG) private readonly config: Config) {
    this.brokers = [...new Set(config.KAFKA_BOOTSTRAP_SERVERS)].map((address) => this.brokerAt(address));
  }

  /** Starts the connections that are missing. Each new one also tells who leads (EVENT-6). */
  connect(): void {
    if (this.closed) return;
    if (!this.isConnected() || performance.now() > this.askedAtMs + LEADERS_MAX_AGE_MS) {
      this.askedAtMs = performance.now();
      this.askWhoLeads(CONNECT_PAUSE_MS);
    }
    for (const broker of this.brokers) if (this.leaders.has(broker.address)) this.grow(broker);
  }

  /** Whether a batch can leave now. If none can, it first waits for a moment at which to ask again. */
  async isReady(): Promise<boolean> {
    this.connect();
    const waitMs = Math.min(CONNECT_PAUSE_MS, ...this.brokers.map((broker) => broker.waitMs()));
    if (waitMs > 0) await this.change(Math.ceil(waitMs));
    return waitMs === 0;
  }

  /** Throws a Failure if the events were rejected, or if their fate is unknown. */
  async send(events: object[]): Promise<Delivery> {
    const [broker] = this.brokers
      .filter((one) => one.waitMs() === 0)
      .sort((a, b) => a.inFlight - b.inFlight || a.sentAtMs - b.sentAtMs);
    const delivery = (await broker?.send(events)) ?? 'not-stored';
    if (typeof delivery === 'string') return delivery;
    if (delivery.state === 'in-doubt') return this.awaitSuccessor(events, delivery.stamp);
    // A leader that is cut off from its cluster never learns that it was replaced.
    this.askWhoLeads(SLOW_PAUSE_MS, broker);
    return delivery;
  }

  /** The partition's leader knows the stamp if it has the batch, and stores the batch only if it has not. */
  async resend(events: object[], stamp: Stamp): Promise<Delivery> {
    const leader = this.brokers.find((one) => one.canTake(stamp.partition));
    const delivery = (await leader?.send(events, stamp)) ?? 'not-stored';
    if (delivery !== 'acknowledged') this.askWhoLeads(ELECTION_PAUSE_MS, leader);
    this.connect();
    return delivery;
  }

  /** Whether every broker has been tried in vain since then. */
  isDownSince(atMs: number): boolean {
    return !this.isConnected() && this.brokers.every((broker) => broker.failedAttemptAtMs >= atMs);
  }

  /** A broker's rejection says more than another's absence. */
  lastFailure(): Failure | undefined {
    const failures = this.brokers.flatMap((broker) => broker.lastFailure ?? []);
    return failures.find(({ code }) => code === 'publish-rejected') ?? failures[0];
  }

  close(): void {
    this.closed = true;
    for (const broker of this.brokers) broker.close();
  }

  private async awaitSuccessor(events: object[], stamp: Stamp): Promise<Delivery> {
    const untilMs = performance.now() + this.config.KAFKA_PUBLISH_TIMEOUT_MS;
    while (!this.closed && performance.now() < untilMs) {
      const delivery = await this.resend(events, stamp);
      if (typeof delivery === 'object' ? delivery.state === 'leader-only' : delivery === 'acknowledged')
        return delivery;
      await this.change(CONNECT_PAUSE_MS);
    }
    throw notAcknowledged('its partition lost its leader, and it may be stored');
  }

  /** Resolves when a connection has opened, closed or become free, or else after this time. */
  private async change(timeoutMs: number): Promise<void> {
    let wake = (): void => undefined;
    await within(timeoutMs, new Promise<void>((resolve) => this.waiting.add((wake = resolve))));
    this.waiting.delete(wake);
  }

  /** All are asked at once, so that a dead one costs no time. */
  private askWhoLeads(pauseMs: number, except?: Broker): void {
    if (this.closed) return;
    for (const broker of this.brokers) if (broker !== except) broker.connect(pauseMs);
  }

  private isConnected(): boolean {
    return this.brokers.some((broker) => broker.connections > 0);
  }

  private grow(broker: Broker): void {
    broker.grow(broker.failedAttemptAtMs > -Infinity ? SLOW_PAUSE_MS : CONNECT_PAUSE_MS);
  }

  private brokerAt(address: string): Broker {
    return new Broker(this.config, address, (leaders) => {
      if (leaders && !this.closed) this.follow(leaders);
      for (const broker of this.brokers) broker.closeStale(this.leaders.get(broker.address));
      for (const wake of this.waiting) wake();
    });
  }

  private follow(leaders: Leaders): void {
    this.leaders = leaders;
    const known = new Map(this.brokers.map((broker) => [broker.address, broker]));
    // One that has records under way stays until it has answered.
    const working = this.brokers.filter((broker) => broker.inFlight > 0).map((broker) => broker.address);
    const addresses = new Set([...this.config.KAFKA_BOOTSTRAP_SERVERS, ...leaders.keys(), ...working]);
    for (const broker of known.values()) if (!addresses.has(broker.address)) broker.close();
    this.brokers = [...addresses].map((address) => known.get(address) ?? this.brokerAt(address));
    for (const broker of this.brokers) {
      if (leaders.has(broker.address) && broker.connections === 0) this.grow(broker);
    }
  }
}
