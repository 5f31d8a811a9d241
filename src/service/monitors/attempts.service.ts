import { Inject, Injectable } from '@nestjs/common';
import { Failure, type HttpError } from '../errors/failure';
import { OrderApi } from '../order-api/order-api';
import type { Attempt } from '../order-api/outcome-mapping';
import { CONFIG, patienceMsOf, type Config } from '../platform/config/config';
import { LOGGER, type Logger } from '../platform/observability/logger';
import { Endings } from './endings';
import { traceOfMonitor, type Ending, type Monitor } from './monitor';
import { MonitorStore } from './monitor.store';
import { OpenCalls } from './open-calls';
import { nextAttempt } from './retry-schedule';

export type Answered = Exclude<Attempt, { state: 'unanswered' }>;

/** TRUTH-1: a refusal now does not undo an earlier try that got no answer. */
export function endingAfter(monitor: Monitor, attempt: Answered): Ending {
  if (attempt.state === 'created') return { id: attempt.id };
  return attempt.failure.withOutcome(monitor.may_exist || attempt.mayExist ? 'unknown' : 'none');
}

/** A creation after its 202. The first call's late answer is treated just as the answer to a retry. */
@Injectable()
export class AttemptsService {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    @Inject(LOGGER) private readonly logger: Logger,
    private readonly orderApi: OrderApi,
    private readonly store: MonitorStore,
    private readonly openCalls: OpenCalls,
    private readonly endings: Endings,
  ) {}

  /** ONCE-4: to an Order API that ignores keys, a second call is a second order. */
  maySend(monitor: Monitor): boolean {
    return this.config.ORDER_API_HONOURS_KEYS || !monitor.may_exist;
  }

  /** ONCE-1: a slow call is waited for, since asking again would only add to the work, or double it. */
  call(monitor: Monitor, callerWaitsMs: number = 0): Promise<Attempt> {
    const timeoutMs = this.config.ORDER_API_TIMEOUT_MS;
    const request = { path: monitor.path, body: monitor.body, idempotencyKey: monitor.idempotency_key };
    return this.orderApi.create(request, traceOfMonitor(monitor), {
      patienceMs: Math.min(patienceMsOf(this.config), Math.max(timeoutMs, this.timeLeftMs(monitor))),
      resendForMs: callerWaitsMs,
      signal: this.openCalls.shutdownSignal,
    });
  }

  /** The next step for a monitor that has fallen due, and that `MonitorWorker` has leased for this replica. */
  async retry(monitor: Monitor): Promise<void> {
    if (monitor.created_id !== null) return this.endings.end(monitor, { id: monitor.created_id });
    if (!monitor.accepted) {
      // No caller was promised a follow-up, and one who has given up must not get an order later.
      const message = 'The request was cut short before its call was answered.';
      const ending = new Failure('call-unanswered', message).withOutcome('unknown');
      if (await this.endings.endUnlessAccepted(monitor, ending)) return;
    }
    const failure = this.reasonToStop(monitor);
    return failure ? this.endings.end(monitor, failure) : this.record(monitor, await this.call(monitor));
  }

  /** A success or a final failure ends the monitor. Anything else is tried again, if it may be. */
  async record(before: Monitor, attempt: Attempt): Promise<void> {
    const monitor: Monitor = attempt.mayExist ? { ...before, may_exist: 1 } : before;
    const isFinal = attempt.state === 'created' || attempt.state === 'failed';
    const ending = isFinal ? endingAfter(monitor, attempt) : this.reasonToStop(monitor);
    await this.endings.untilStored(monitor, attempt, () =>
      ending ? this.endings.end(monitor, ending) : this.postpone(monitor, attempt),
    );
  }

  /** Both are 504: we stood between the caller and the Order API, and ran out of ways to get its answer. */
  protected reasonToStop(monitor: Monitor): HttpError | undefined {
    const outcome = monitor.may_exist ? 'unknown' : 'none';
    if (!this.maySend(monitor)) {
      const message = 'The Order API gave no final answer, and ORDER_API_HONOURS_KEYS forbids asking again.';
      return new Failure('call-unanswered', message).withOutcome(outcome);
    }
    if (this.timeLeftMs(monitor) > 0) return undefined;
    const message = 'The Order API gave no final answer before the deadline.';
    return new Failure('monitor-expired', message).withOutcome(outcome);
  }

  protected async postpone(monitor: Monitor, { state, retryAfterSeconds }: Attempt): Promise<void> {
    const nowMs = this.store.nowMs();
    const { pauseMs, askedMs } = nextAttempt(this.store.ageMs(monitor), retryAfterSeconds);
    await this.store.postpone(monitor, nowMs + Math.min(pauseMs, this.timeLeftMs(monitor)), nowMs + askedMs);
    this.logger.debug({ ...traceOfMonitor(monitor), outcome: state, pauseMs }, 'a monitor will try again');
  }

  private timeLeftMs(monitor: Monitor): number {
    return this.config.MONITOR_DEADLINE_MS - this.store.ageMs(monitor);
  }
}
