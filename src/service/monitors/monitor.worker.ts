import {
  Inject,
  Injectable,
  type OnApplicationBootstrap,
  type OnApplicationShutdown,
  type OnModuleDestroy,
} from '@nestjs/common';
import { Failure } from '../errors/failure';
import { CONFIG, type Config } from '../platform/config/config';
import { describeError, LOGGER, type Logger } from '../platform/observability/logger';
import { inLaterSpan, untraced } from '../platform/observability/spans';
import { Alarm } from '../platform/time/alarm';
import { AttemptsService } from './attempts.service';
import { traceOfMonitor, type Monitor } from './monitor';
import { LEASE_MS, MonitorStore } from './monitor.store';
import { OpenCalls } from './open-calls';

/** How soon it sees monitors that were postponed, here or by other replicas. */
const POLL_MS = 500;
/** Monitors that fall due this close together are leased together. */
const MIN_SLEEP_MS = 5;
const RENEW_EVERY_MS = LEASE_MS / 4;
/** Longer than a renewal that is stuck takes to fail and be made again. */
const TIME_TO_RENEW_MS = 4000;
/** DURABLE-1: after a restart, retries go on within 15 seconds, however far they had backed off. */
const RESUME_WITHIN_MS = 10_000;
/** From SIGTERM. It leaves four of DURABLE-6's ten seconds to store what became of the calls. */
const LAST_ANSWERS_MS = 6000;

/** Renews this replica's leases, and retries monitors as they fall due, whether or not anyone polls (MONITOR-3). */
@Injectable()
export class MonitorWorker implements OnApplicationBootstrap, OnModuleDestroy, OnApplicationShutdown {
  private readonly alarm = new Alarm();
  private loop: Promise<void> | undefined;
  private retries = 0;
  private renewedAtMs = 0;
  private lapsedBeforeMs = 0;
  private stoppingSinceMs: number | undefined;
  private stopped = false;
  private lastTrouble: string | undefined;

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    @Inject(LOGGER) private readonly logger: Logger,
    private readonly store: MonitorStore,
    private readonly attempts: AttemptsService,
    private readonly openCalls: OpenCalls,
  ) {}

  onApplicationBootstrap(): void {
    this.loop = untraced(() => this.work());
  }

  onModuleDestroy(): void {
    this.stoppingSinceMs = performance.now();
  }

  async onApplicationShutdown(): Promise<void> {
    await this.openCalls.closeAll(
      Math.max(0, (this.stoppingSinceMs ?? 0) + LAST_ANSWERS_MS - performance.now()),
    );
    this.stopped = true;
    this.alarm.ringWithin(0);
    await this.loop;
  }

  private async work(): Promise<void> {
    await this.alarm.sleep(POLL_MS);
    await this.store
      .bringForward(this.store.nowMs(), RESUME_WITHIN_MS)
      .catch((error: unknown) => this.report(error));
    while (!this.stopped) {
      let nextDueAtMs = Infinity;
      try {
        await this.renewLeases();
        nextDueAtMs = await this.startDue();
        if (this.lastTrouble !== undefined) this.logger.info('monitors can be worked on again');
        this.lastTrouble = undefined;
      } catch (error) {
        this.report(error);
      }
      await this.alarm.sleep(Math.min(Math.max(nextDueAtMs - this.store.nowMs(), MIN_SLEEP_MS), POLL_MS));
    }
  }

  private async renewLeases(): Promise<void> {
    const nowMs = performance.now();
    if (nowMs - this.renewedAtMs < RENEW_EVERY_MS) return;
    const ids = this.openCalls.ids();
    if (ids.length > 0) await this.store.renew(ids);
    this.renewedAtMs = nowMs;
  }

  /** Gives the time at which it is worth looking again. */
  protected async startDue(): Promise<number> {
    if (this.room() <= 0) return Infinity;
    // A read first, so that an idle service writes nothing.
    const dueAtMs = await this.store.nextDueAtMs(true);
    if (dueAtMs > this.store.nowMs() || this.room() <= 0) return dueAtMs;

    const monitors = await this.store.lease(this.room(), this.store.nowMs(), this.lapsedBeforeMs);
    for (const monitor of monitors) this.start(monitor);
    // ONCE-2: a lease also lapses while the database takes no writes. It has just taken one, so any holder
    // that is alive will renew in a moment. Only after that are the leases that have lapsed by now taken over.
    setTimeout((atMs) => (this.lapsedBeforeMs = atMs), TIME_TO_RENEW_MS, this.store.nowMs()).unref();
    return monitors.length > 0 ? dueAtMs : this.store.nextDueAtMs(false);
  }

  private room(): number {
    if (this.stoppingSinceMs !== undefined) return 0;
    return Math.min(this.config.MONITOR_CONCURRENCY - this.retries, this.openCalls.room);
  }

  private start(monitor: Monitor): void {
    // After a freeze, this replica can lease a monitor whose call it still has open.
    if (this.openCalls.has(monitor)) return;
    this.retries += 1;
    const retry = inLaterSpan('monitor retry', traceOfMonitor(monitor), () => this.attempts.retry(monitor));
    void this.openCalls.keep(monitor, retry).finally(() => {
      this.retries -= 1;
      this.alarm.ringWithin(MIN_SLEEP_MS);
    });
  }

  /** An outage is logged when it starts, not at every poll. */
  private report(error: unknown): void {
    const cause = describeError(error instanceof Failure ? error.details.cause : error);
    if (cause !== this.lastTrouble) this.logger.error({ cause }, 'monitors cannot be worked on');
    this.lastTrouble = cause;
  }
}
