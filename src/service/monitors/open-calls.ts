import { EventEmitter, once, setMaxListeners } from 'node:events';
import { Inject, Injectable } from '@nestjs/common';
import { Failure } from '../errors/failure';
import { SubjectCap } from '../platform/auth/subject-cap';
import { CONFIG, type Config } from '../platform/config/config';
import { describeError, LOGGER, type Logger } from '../platform/observability/logger';
import { within } from '../platform/time/within';
import type { Monitor } from './monitor';

/** The monitors for which this replica has a call open, or its answer still to store. Their leases are renewed. */
@Injectable()
export class OpenCalls extends EventEmitter<{ closed: [] }> {
  /** For each monitor's id, the pieces of work that need it. */
  private readonly held = new Map<number, number>();
  private readonly bySubject: SubjectCap;
  private readonly stop = new AbortController();
  readonly shutdownSignal = this.stop.signal;

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    @Inject(LOGGER) private readonly logger: Logger,
  ) {
    super();
    this.bySubject = new SubjectCap('calls open', config.MAX_IN_FLIGHT, config.MAX_IN_FLIGHT_PER_SUBJECT);
    setMaxListeners(0, this.shutdownSignal);
  }

  /** ONCE-3. A call counts from its start, since any may outlive its request, and none is dropped for a cap. */
  get room(): number {
    return this.config.MAX_IN_FLIGHT - this.held.size;
  }

  ids(): number[] {
    return [...this.held.keys()];
  }

  has({ id }: Monitor): boolean {
    return this.held.has(id);
  }

  /** Begins a new creation's work, if there is room. */
  open<T>(monitor: Monitor, work: () => Promise<T>): Promise<T> {
    this.bySubject.demandRoom(monitor.subject);
    if (this.room > 0) return this.hold(monitor, work());
    throw new Failure('too-many-open-calls', "Too many creations are waiting for the Order API's answer.");
  }

  /** Holds the monitor for work that outlives its request. If that fails, the lease runs out and it is retried. */
  keep<T>(monitor: Monitor, work: Promise<T>): Promise<T | undefined> {
    return this.hold(monitor, work).catch((error: unknown) => {
      this.logger.error({ requestId: monitor.request_id, cause: describeError(error) }, 'an attempt failed');
      return undefined;
    });
  }

  /** At shutdown: waits so long for their answers, and then hangs up. Their monitors go on elsewhere. */
  async closeAll(withinMs: number): Promise<void> {
    const allClosed = (async () => {
      while (this.held.size > 0) await once(this, 'closed');
    })();
    await within(withinMs, allClosed);
    this.stop.abort();
    await allClosed;
  }

  private hold<T>({ id, subject }: Monitor, work: Promise<T>): Promise<T> {
    if (!this.held.has(id)) this.bySubject.add(subject, 1);
    this.held.set(id, (this.held.get(id) ?? 0) + 1);
    return work.finally(() => {
      const left = (this.held.get(id) ?? 1) - 1;
      if (left > 0) return void this.held.set(id, left);
      this.held.delete(id);
      this.bySubject.add(subject, -1);
      this.emit('closed');
    });
  }
}
