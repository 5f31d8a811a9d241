import { Inject, Injectable } from '@nestjs/common';
import { Failure, HttpError } from '../errors/failure';
import type { Attempt } from '../order-api/outcome-mapping';
import type { Caller } from '../platform/auth/caller';
import { CONFIG, type Config } from '../platform/config/config';
import { within } from '../platform/time/within';
import { AttemptsService, failureAfter } from './attempts.service';
import { parseCallerKey, type CreationDto } from './creation.dto';
import { endedWith, newMonitor, outcomeOf, successorOf, type Monitor } from './monitor';
import { MonitorCap } from './monitor-cap';
import { MonitorStore } from './monitor.store';
import { OpenCalls } from './open-calls';
import { UnknownOutcomes } from './unknown-outcomes';

/** A slow creation is an outcome, not a failure, so it is returned, not thrown. */
export type Creation = { state: 'created'; id: number } | { state: 'deferred'; monitorId: number };

type Answered = Exclude<Attempt, { state: 'unanswered' }>;

/** How long a caller whose answer is known waits for the database to take it. The write goes on. */
const WRITE_WAIT_MS = 2000;

/**
 * A creation, from the caller's side. It makes one call, and waits for ORDER_API_TIMEOUT_MS. Then the caller stops
 * waiting and gets 202, but the call does not: it passes to the monitor, and `AttemptsService` sees it through.
 */
@Injectable()
export class CreationsService {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly store: MonitorStore,
    private readonly attempts: AttemptsService,
    private readonly openCalls: OpenCalls,
    private readonly cap: MonitorCap,
    private readonly unknownOutcomes: UnknownOutcomes,
  ) {}

  create(path: string, { callerKey, ...fields }: CreationDto, caller: Caller): Promise<Creation> {
    const monitor = newMonitor(path, JSON.stringify(fields), caller, parseCallerKey(callerKey));
    return callerKey === undefined ? this.createWithoutKey(monitor) : this.createWithKey(monitor);
  }

  /** Nothing is written first: a caller who sees a crash orders again, and would get two. */
  private async createWithoutKey(monitor: Monitor): Promise<Creation> {
    await this.cap.demandRoom();
    return this.openCalls.open(monitor, () => this.callAndWait(monitor, false));
  }

  /** DURABLE-4: the monitor is on disk before the call, so that every resend finds it. */
  private async createWithKey(fresh: Monitor): Promise<Creation> {
    for (;;) {
      const earlier = await this.store.latest(fresh.creation_key);
      try {
        const creation = await (earlier ? this.resend(earlier, fresh) : this.storeAndCall(fresh));
        if (creation) return creation;
        // Another request under this key changed things meanwhile, so look again.
      } catch (error) {
        // TRUTH-1: the tries of earlier requests count too.
        throw error instanceof HttpError && !error.details.outcome
          ? error.withOutcome(outcomeOf(earlier))
          : error;
      }
    }
  }

  private async resend(earlier: Monitor, fresh: Monitor): Promise<Creation | undefined> {
    if (earlier.request_hash !== fresh.request_hash) {
      throw new Failure(
        'key-reused',
        'This Idempotency-Key belongs to an earlier request with other fields.',
      );
    }
    if (earlier.created_id !== null) return { state: 'created', id: earlier.created_id };
    if (earlier.ended_at_ms === null) {
      // ONCE-2: a call is open or due, so this request makes none.
      const accepted = earlier.accepted || (await this.store.accept(earlier));
      return accepted ? { state: 'deferred', monitorId: earlier.id } : undefined;
    }
    if (!this.attempts.maySend(earlier)) {
      throw new Failure(
        'outcome-unknown',
        'The Order API ignores keys, so this request is not sent to it again.',
      );
    }
    // A failure is tried afresh, under the same key towards the Order API.
    return this.storeAndCall(successorOf(earlier, fresh));
  }

  private async storeAndCall(monitor: Monitor): Promise<Creation | undefined> {
    await this.cap.demandRoom();
    return this.openCalls.open(monitor, async () =>
      (await this.store.add(this.store.leased(monitor))) ? this.callAndWait(monitor, true) : undefined,
    );
  }

  private async callAndWait(monitor: Monitor, stored: boolean): Promise<Creation> {
    const call = this.attempts.call(monitor, this.config.ORDER_API_TIMEOUT_MS);
    const attempt = await within(this.config.ORDER_API_TIMEOUT_MS, call);
    if (!attempt || attempt.state === 'unanswered') return this.defer(monitor, call, stored);

    const goesOn = await (stored ? this.endStored(monitor, attempt) : this.storeIfUnknown(monitor, attempt));
    if (goesOn) return { state: 'deferred', monitorId: monitor.id };
    if (attempt.state === 'created') return { state: 'created', id: attempt.id };
    throw failureAfter(monitor, attempt);
  }

  /** DURABLE-3, ONCE-1: it may have happened, so it is followed up, and its call stays open. */
  private async defer(monitor: Monitor, call: Promise<Attempt>, stored: boolean): Promise<Creation> {
    let cause: unknown;
    const accepted = await this.store.accept(monitor).catch((error: unknown) => void (cause = error));
    const recording = call.then((attempt) =>
      this.attempts.record(monitor, attempt, stored || accepted === true),
    );
    void this.openCalls.keep(monitor, recording);
    if (accepted) {
      this.cap.added();
      return { state: 'deferred', monitorId: monitor.id };
    }
    this.unknownOutcomes.report(monitor, { stored: false });
    const message = 'The Order API did not answer, and no monitor could be stored to follow it up.';
    throw new Failure('outcome-unknown', message, (cause as Failure | undefined)?.details).withOutcome(
      'unknown',
    );
  }

  /** True if the monitor goes on all the same, because a resend was given it meanwhile. */
  private async endStored(monitor: Monitor, attempt: Answered): Promise<boolean> {
    const recording = this.openCalls.keep(monitor, this.attempts.recordInTime(monitor, attempt));
    return (await within(WRITE_WAIT_MS, recording)) === 'goes-on';
  }

  /** TRUTH-4. Any other answer in time leaves no trace. */
  private async storeIfUnknown(monitor: Monitor, attempt: Answered): Promise<false> {
    if (attempt.state !== 'created' && attempt.mayExist) {
      const ended = { ...monitor, ...endedWith(failureAfter(monitor, attempt)) };
      this.unknownOutcomes.report(monitor, { stored: await this.store.add(ended).catch(() => false) });
    }
    return false;
  }
}
