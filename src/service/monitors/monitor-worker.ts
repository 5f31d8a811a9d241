import {
  Inject,
  Injectable,
  type OnApplicationBootstrap,
  type OnModuleDestroy,
  type BeforeApplicationShutdown,
} from '@nestjs/common';
import { CONFIG, type Config } from '../config/config';
import type { MonitorRow } from '../database/tables';
import { Failure } from '../errors/failure';
import { describeError, LOGGER, type Logger } from '../observability/logger';
import { Alarm } from './alarm';
import { LEASE_MS, MonitorRetry } from './monitor-retry';
import { MonitorStore } from './monitor.store';

/** How soon it sees monitors that other replicas added or left behind. */
const POLL_MS = 500;
/** Monitors that fall due this close together are leased together. */
const MIN_SLEEP_MS = 5;
/** DURABLE-1: after a restart, retries go on within 15 seconds, however far they had backed off. */
const RESUME_WITHIN_MS = 10_000;

/** Leases monitors as they fall due and retries them side by side, whether or not anyone polls (MONITOR-3). */
@Injectable()
export class MonitorWorker implements OnApplicationBootstrap, OnModuleDestroy, BeforeApplicationShutdown {
  private readonly alarm = new Alarm();
  private readonly running = new Set<Promise<void>>();
  private loop: Promise<void> | undefined;
  private stopping = false;
  private lastTrouble: string | undefined;

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    @Inject(LOGGER) private readonly logger: Logger,
    private readonly store: MonitorStore,
    private readonly retry: MonitorRetry,
  ) {}

  /** Says that a monitor falls due then, which may be sooner than the next poll. */
  expect(dueAtMs: number): void {
    this.alarm.ringBy(dueAtMs);
  }

  onApplicationBootstrap(): void {
    this.loop = this.work();
  }

  onModuleDestroy(): void {
    this.stopping = true;
    this.alarm.ringBy(0);
  }

  async beforeApplicationShutdown(): Promise<void> {
    await this.loop;
    await Promise.all(this.running);
  }

  private async work(): Promise<void> {
    await this.alarm.sleepUntil(Date.now() + POLL_MS);
    await this.store.bringForward(Date.now(), RESUME_WITHIN_MS).catch((error: unknown) => this.report(error));
    while (!this.stopping) {
      const nextDueAtMs = await this.startDue().catch((error: unknown) => {
        this.report(error);
        return Infinity;
      });
      await this.alarm.sleepUntil(
        Math.min(Math.max(nextDueAtMs, Date.now() + MIN_SLEEP_MS), Date.now() + POLL_MS),
      );
    }
  }

  /** Gives the time at which it is worth looking again. */
  private async startDue(): Promise<number> {
    const room = this.config.MONITOR_CONCURRENCY - this.running.size;
    if (room <= 0) return Infinity;
    // A read first, so that an idle service writes nothing.
    const dueAtMs = (await this.store.earliest('due_at_ms')) ?? Infinity;
    const nowMs = Date.now();
    if (dueAtMs <= nowMs) {
      for (const monitor of await this.store.lease(room, nowMs, nowMs + LEASE_MS)) this.start(monitor);
    }
    if (this.lastTrouble !== undefined) this.logger.info('monitors can be worked on again');
    this.lastTrouble = undefined;
    return dueAtMs;
  }

  private start(monitor: MonitorRow): void {
    const attempt: Promise<void> = this.retry
      .run(monitor)
      .then((dueAtMs) => this.expect(dueAtMs ?? Infinity))
      // Nothing is lost: the lease runs out, and the attempt is made again under the same key.
      .catch((error: unknown) => this.report(error))
      .finally(() => {
        if (this.running.size >= this.config.MONITOR_CONCURRENCY) this.expect(Date.now() + MIN_SLEEP_MS);
        this.running.delete(attempt);
      });
    this.running.add(attempt);
  }

  /** An outage is logged when it starts, not at every poll. */
  private report(error: unknown): void {
    const cause = describeError(error instanceof Failure ? error.details.cause : error);
    if (cause !== this.lastTrouble) this.logger.error({ cause }, 'monitors cannot be worked on');
    this.lastTrouble = cause;
  }
}
