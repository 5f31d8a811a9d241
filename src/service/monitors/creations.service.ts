import { Inject, Injectable } from '@nestjs/common';
import { Failure, HttpError } from '../errors/failure';
import type { Attempt } from '../order-api/outcome-mapping';
import type { Caller } from '../platform/auth/caller';
import { CONFIG, type Config } from '../platform/config/config';
import { within } from '../platform/time/within';
import { AttemptsService, endingAfter, type Answered } from './attempts.service';
import { parseCallerKey, type CreationDto } from './creation.dto';
import { Endings } from './endings';
import { newMonitor, successorOf, type Monitor } from './monitor';
import { MonitorCap } from './monitor-cap';
import { MonitorStore } from './monitor.store';
import { OpenCalls } from './open-calls';

/** A slow creation is an outcome, not a failure, so it is returned, not thrown. */
export type Creation = { state: 'created'; id: number } | { state: 'deferred'; monitorId: number };

/** Another request under the same key changed things meanwhile. */
const LOOK_AGAIN = Symbol('look again');

/** How long a caller whose answer is known waits for the database to take it. The write goes on. */
const WRITE_WAIT_MS = 2000;

/**
 * A creation, from the caller's side. It makes one call, and waits for ORDER_API_TIMEOUT_MS. Then the caller stops
 * waiting and gets 202, but the call does not: it passes to the monitor, and `AttemptsService` sees it through.
 * A monitor is the creation's row in the database. It is "accepted" once a 202 has promised to follow it up.
 */
@Injectable()
export class CreationsService {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly store: MonitorStore,
    private readonly attempts: AttemptsService,
    private readonly endings: Endings,
    private readonly openCalls: OpenCalls,
    private readonly cap: MonitorCap,
  ) {}

  async create(path: string, { callerKey, ...fields }: CreationDto, caller: Caller): Promise<Creation> {
    const monitor = newMonitor(path, JSON.stringify(fields), caller, parseCallerKey(callerKey));
    if (callerKey !== undefined || caller.subject !== '') return this.createOnce(monitor);
    // With no resend to recognise and no owner to record, a creation that is answered in time needs no database.
    await this.cap.demandRoom(monitor.subject);
    return this.openCalls.open(monitor, () => this.callAndWait(monitor));
  }

  /** DURABLE-4: the monitor is on disk before the call, so that every resend finds it. */
  private async createOnce(fresh: Monitor): Promise<Creation> {
    for (;;) {
      const earlier = await this.store.latest(fresh.creation_key);
      try {
        const creation = await (earlier ? this.resend(earlier, fresh) : this.storeAndCall(fresh));
        if (creation !== LOOK_AGAIN) return creation;
      } catch (error) {
        if (!(error instanceof HttpError) || error.details.outcome) throw error;
        // TRUTH-1: this request made no call, but an earlier one may have stored it, or may yet.
        const mayExist = earlier && (earlier.may_exist || earlier.ended_at_ms === null);
        throw error.withOutcome(mayExist ? 'unknown' : 'none');
      }
    }
  }

  /** A caller that lost our answer sends again, so it gets what it missed: the same 201, or the same monitor. */
  private async resend(earlier: Monitor, fresh: Monitor): Promise<Creation | typeof LOOK_AGAIN> {
    if (earlier.request_hash !== fresh.request_hash) {
      const message = 'This Idempotency-Key belongs to an earlier request with other fields.';
      throw new Failure('key-reused', message);
    }
    if (earlier.created_id !== null) return { state: 'created', id: earlier.created_id };
    if (earlier.ended_at_ms === null) {
      // ONCE-2: a call is open or due, so this request makes none.
      const accepted = earlier.accepted || (await this.store.accept(earlier));
      return accepted ? { state: 'deferred', monitorId: earlier.id } : LOOK_AGAIN;
    }
    if (!this.attempts.maySend(earlier)) {
      const message = 'ORDER_API_HONOURS_KEYS forbids sending this request a second time.';
      throw new Failure('outcome-unknown', message);
    }
    // A failure is tried afresh, under the same key towards the Order API.
    return this.storeAndCall(successorOf(earlier, fresh));
  }

  private async storeAndCall(fresh: Monitor): Promise<Creation | typeof LOOK_AGAIN> {
    await this.cap.demandRoom(fresh.subject);
    const monitor = this.store.leased(fresh);
    return this.openCalls.open(monitor, async () =>
      (await this.store.add(monitor)) ? this.callAndWait(monitor) : LOOK_AGAIN,
    );
  }

  /** An answer in time is 201 or its error. Silence is 202: an error would invite the caller to order twice. */
  private async callAndWait(monitor: Monitor): Promise<Creation> {
    const call = this.attempts.call(monitor, this.config.ORDER_API_TIMEOUT_MS);
    const attempt = await within(this.config.ORDER_API_TIMEOUT_MS, call);
    if (!attempt || attempt.state === 'unanswered') return this.defer(monitor, call);

    const ending = endingAfter(monitor, attempt);
    const isStored = monitor.lease !== null;
    if (!isStored) await this.endings.storeIfUnknown(monitor, ending);
    else {
      const recording = this.openCalls.keep(monitor, this.record(monitor, attempt));
      const recorded = await within(WRITE_WAIT_MS, recording);
      if (recorded === 'goes-on') return { state: 'deferred', monitorId: monitor.id };
      // ACCESS-2: a subject is not told an id that it could not look up.
      if (!recorded && monitor.subject !== '' && attempt.state === 'created') throw this.notStored(monitor);
    }
    if (ending instanceof HttpError) throw ending;
    return { state: 'created', id: ending.id };
  }

  /** The answer ends the monitor, even a "not now", unless a resend has meanwhile been promised a follow-up. */
  private async record(monitor: Monitor, attempt: Answered): Promise<'ended' | 'goes-on'> {
    const end = (): Promise<boolean> =>
      this.endings.endUnlessAccepted(monitor, endingAfter(monitor, attempt));
    if (await this.endings.untilStored(monitor, attempt, end)) return 'ended';
    await this.attempts.record(monitor, attempt);
    return attempt.state === 'unavailable' ? 'goes-on' : 'ended';
  }

  /** DURABLE-3, ONCE-1: it may have happened, so it is followed up, and its call stays open. */
  private async defer(monitor: Monitor, call: Promise<Attempt>): Promise<Creation> {
    let cause: unknown;
    const stored = await this.store
      .accept(monitor)
      .catch((error: unknown) => void (cause = (error as Failure).details.cause));
    void this.openCalls.keep(
      monitor,
      call.then((attempt) => this.attempts.record(stored ?? monitor, attempt)),
    );
    if (stored) {
      this.cap.added(monitor.subject);
      return { state: 'deferred', monitorId: monitor.id };
    }
    // A 202 would be a promise that nothing can keep.
    throw this.notStored(monitor, cause);
  }

  private notStored(monitor: Monitor, cause?: unknown): HttpError {
    this.endings.reportUnknown(monitor, { stored: false });
    const message = 'The Order API was called, and then the database did not take the record of it.';
    return new Failure('outcome-unknown', message, { cause, retryAfterSeconds: 1 }).withOutcome('unknown');
  }
}
