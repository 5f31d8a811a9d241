import { Inject, Injectable } from '@nestjs/common';
import { CONFIG, type Config } from '../config/config';
import type { MonitorRow } from '../database/tables';
import { Failure } from '../errors/failure';
import { LOGGER, type Logger } from '../observability/logger';
import { Metrics } from '../observability/metrics';
import { OrderApi } from '../order-api/order-api';
import { createdResponse, failedResponse, requestOf, traceOfMonitor, type MonitorResponse } from './monitor';
import { MonitorStore } from './monitor.store';
import { nextAttempt } from './retry-schedule';

/** Short enough for another replica to take over within DURABLE-2's 15 seconds. */
export const LEASE_MS = 6000;

/** One attempt on a leased monitor: ERROR-4's last column. */
@Injectable()
export class MonitorRetry {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    @Inject(LOGGER) private readonly logger: Logger,
    private readonly orderApi: OrderApi,
    private readonly store: MonitorStore,
    private readonly metrics: Metrics,
  ) {}

  /** Gives the time of the next attempt, if there is to be one. */
  async run(monitor: MonitorRow): Promise<number | undefined> {
    const deadlineAtMs = monitor.created_at_ms + this.config.MONITOR_DEADLINE_MS;
    if (Date.now() >= deadlineAtMs) {
      const message = 'The outcome is unknown: the Order API gave no final answer before the deadline.';
      return this.end(monitor, failedResponse(new Failure('monitor-expired', message)));
    }

    // An attempt may be allowed longer than a lease lasts.
    const renewal = setInterval(
      () => void this.store.renew(monitor, Date.now() + LEASE_MS).catch(() => false),
      LEASE_MS / 3,
    );
    const attempt = await this.orderApi
      .create(requestOf(monitor), traceOfMonitor(monitor))
      .finally(() => clearInterval(renewal));

    if (attempt.state === 'created') return this.end(monitor, createdResponse(attempt.id));
    if (attempt.state === 'failed') return this.end(monitor, failedResponse(attempt.failure));

    const nowMs = Date.now();
    const { pauseMs, askedMs } = nextAttempt(nowMs - monitor.created_at_ms, attempt.retryAfterSeconds);
    const dueAtMs = Math.min(nowMs + pauseMs, deadlineAtMs);
    await this.store.postpone(monitor, dueAtMs, nowMs + askedMs);
    this.logger.debug(
      { ...traceOfMonitor(monitor), outcome: attempt.state, pauseMs },
      'a monitor will try again',
    );
    return dueAtMs;
  }

  private async end(monitor: MonitorRow, response: MonitorResponse): Promise<undefined> {
    if (!(await this.store.end(monitor, response))) return;
    const { statusCode: status } = response;
    this.metrics.monitorEnded(status);
    this.logger[status >= 500 ? 'error' : 'info'](
      {
        ...traceOfMonitor(monitor),
        status,
        attempts: monitor.attempts,
        idempotencyKey: monitor.idempotency_key,
      },
      'a monitor ended',
    );
  }
}
