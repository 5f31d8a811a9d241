import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable } from '@nestjs/common';
import { Failure, type HttpError } from '../errors/failure';
import { OrderApi } from '../order-api/order-api';
import type { Attempt } from '../order-api/outcome-mapping';
import { CONFIG, type Config } from '../platform/config/config';
import { LOGGER, type Logger } from '../platform/observability/logger';
import { Metrics } from '../platform/observability/metrics';
import { traceOfMonitor, type Ending, type Monitor } from './monitor';
import { MonitorStore } from './monitor.store';
import { OpenCalls } from './open-calls';
import { nextAttempt } from './retry-schedule';
import { UnknownOutcomes } from './unknown-outcomes';

/** MONITOR-7 allows no more. */
const DEFAULT_PATIENCE_IN_TIMEOUTS = 20;
const WRITE_AGAIN_MS = 250;

/** TRUTH-1: a refusal now does not undo an earlier try that got no answer. */
export function failureAfter(monitor: Monitor, attempt: { failure: Failure; mayExist?: boolean }): HttpError {
  return attempt.failure.withOutcome(monitor.may_exist || attempt.mayExist ? 'unknown' : 'none');
}

/** A creation, from the monitor's side: ERROR-4's last column. A late answer and a retry's end through the same code. */
@Injectable()
export class AttemptsService {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    @Inject(LOGGER) private readonly logger: Logger,
    private readonly orderApi: OrderApi,
    private readonly store: MonitorStore,
    private readonly openCalls: OpenCalls,
    private readonly unknownOutcomes: UnknownOutcomes,
    private readonly metrics: Metrics,
  ) {}

  /** ONCE-4: to an Order API that ignores keys, a second call is a second order. */
  maySend(monitor: Monitor): boolean {
    return this.config.ORDER_API_HONOURS_KEYS || !monitor.may_exist;
  }

  /** ONCE-1: a slow call is waited for, since asking again would only add to the work, or double it. */
  call(monitor: Monitor, callerWaitsMs: number = 0): Promise<Attempt> {
    const timeoutMs = this.config.ORDER_API_TIMEOUT_MS;
    const patienceMs = this.config.ORDER_API_PATIENCE_MS ?? DEFAULT_PATIENCE_IN_TIMEOUTS * timeoutMs;
    const request = { path: monitor.path, body: monitor.body, idempotencyKey: monitor.idempotency_key };
    return this.orderApi.create(request, traceOfMonitor(monitor), {
      patienceMs: Math.min(patienceMs, Math.max(timeoutMs, this.deadlineAtMs(monitor) - Date.now())),
      resendForMs: callerWaitsMs,
      signal: this.openCalls.givenUp,
    });
  }

  /** The next step for a monitor that has just been leased. */
  async retry(monitor: Monitor): Promise<void> {
    if (!monitor.accepted && monitor.created_id === null) {
      // No caller was promised a follow-up, and one who has given up must not get an order later.
      const failure = new Failure(
        'call-unanswered',
        'The request was cut short before its call was answered.',
      );
      if (await this.endUnlessAccepted(monitor, failureAfter(monitor, { failure }))) return;
    }
    const ending = monitor.created_id ?? this.reasonToStop(monitor);
    if (ending === undefined) await this.record(monitor, await this.call(monitor));
    else await this.end(monitor, ending);
  }

  /** Ends the monitor, or sets the time of its next attempt. `insist`: wait out an outage of the database. */
  async record(before: Monitor, attempt: Attempt, insist: boolean = true): Promise<void> {
    const monitor: Monitor = attempt.mayExist ? { ...before, may_exist: 1 } : before;
    await this.write(monitor, attempt, insist, () => {
      if (attempt.state === 'created') return this.end(monitor, attempt.id);
      if (attempt.state === 'failed') return this.end(monitor, failureAfter(monitor, attempt));
      const failure = this.reasonToStop(monitor);
      return failure ? this.end(monitor, failure) : this.postpone(monitor, attempt);
    });
  }

  /** For an answer that its caller is still waiting for. That ends it, even a "not now", unless a resend got 202. */
  async recordInTime(monitor: Monitor, attempt: Attempt): Promise<'ended' | 'goes-on'> {
    if (attempt.state === 'unanswered') return 'goes-on';
    const ending = attempt.state === 'created' ? attempt.id : failureAfter(monitor, attempt);
    if (await this.write(monitor, attempt, true, () => this.endUnlessAccepted(monitor, ending)))
      return 'ended';
    await this.record(monitor, attempt);
    return attempt.state === 'unavailable' ? 'goes-on' : 'ended';
  }

  protected reasonToStop(monitor: Monitor): HttpError | undefined {
    let failure: Failure | undefined;
    if (!this.maySend(monitor)) {
      failure = new Failure('call-unanswered', 'The Order API gave no final answer, and it ignores keys.');
    } else if (Date.now() >= this.deadlineAtMs(monitor)) {
      failure = new Failure('monitor-expired', 'The Order API gave no final answer before the deadline.');
    }
    return failure && failureAfter(monitor, { failure });
  }

  protected async postpone(monitor: Monitor, { state, retryAfterSeconds }: Attempt): Promise<void> {
    const nowMs = Date.now();
    const { pauseMs, askedMs } = nextAttempt(nowMs - monitor.created_at_ms, retryAfterSeconds);
    await this.store.postpone(
      monitor,
      Math.min(nowMs + pauseMs, this.deadlineAtMs(monitor)),
      nowMs + askedMs,
    );
    this.logger.debug({ ...traceOfMonitor(monitor), outcome: state, pauseMs }, 'a monitor will try again');
  }

  private async end(monitor: Monitor, ending: Ending): Promise<void> {
    const created = typeof ending === 'number';
    const line = {
      ...traceOfMonitor(monitor),
      attempts: monitor.attempts,
      idempotencyKey: monitor.idempotency_key,
    };
    if (await this.store.end(monitor, ending)) {
      const status = created ? 201 : ending.status;
      this.metrics.monitorEnded(status);
      this.logger[status >= 500 ? 'error' : 'info']({ ...line, status }, 'a monitor ended');
      this.reportIfUnknown(monitor, ending);
    } else if (created) {
      // The lease was lost, as after a freeze, or the monitor was never stored.
      this.logger.warn({ ...line, createdId: ending }, 'a creation was answered too late for its monitor');
      await this.store.noteCreated(monitor, ending);
    }
  }

  private async endUnlessAccepted(monitor: Monitor, ending: Ending): Promise<boolean> {
    const ended = await this.store.endUnlessAccepted(monitor, ending);
    if (ended) this.reportIfUnknown(monitor, ending);
    return ended;
  }

  private reportIfUnknown(monitor: Monitor, ending: Ending): void {
    if (typeof ending !== 'number' && ending.details.outcome === 'unknown') {
      this.unknownOutcomes.report(monitor, { stored: true });
    }
  }

  /** An answer that is forgotten leads to a second call, so it is held until the database takes it. */
  private async write<T>(
    monitor: Monitor,
    attempt: Attempt,
    insist: boolean,
    work: () => Promise<T>,
  ): Promise<T | undefined> {
    for (;;) {
      try {
        return await work();
      } catch {
        if (!insist || this.openCalls.givenUp.aborted) break;
        await sleep(WRITE_AGAIN_MS);
      }
    }
    const answer = {
      outcome: attempt.state,
      createdId: attempt.state === 'created' ? attempt.id : undefined,
    };
    const line = { ...traceOfMonitor(monitor), idempotencyKey: monitor.idempotency_key, ...answer };
    this.logger.error(line, "a call's answer could not be stored");
    return undefined;
  }

  private deadlineAtMs(monitor: Monitor): number {
    return monitor.created_at_ms + this.config.MONITOR_DEADLINE_MS;
  }
}
