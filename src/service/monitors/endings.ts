import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable } from '@nestjs/common';
import { HttpError } from '../errors/failure';
import type { Attempt } from '../order-api/outcome-mapping';
import { LOGGER, type Logger } from '../platform/observability/logger';
import { Metrics } from '../platform/observability/metrics';
import { endedWith, traceOfMonitor, type Ending, type Monitor } from './monitor';
import { MonitorStore } from './monitor.store';
import { OpenCalls } from './open-calls';
import { Owners } from './owners';

const WRITE_AGAIN_MS = 250;

/** Stores how creations ended, and tells the operator of each that may or may not exist (TRUTH-4). */
@Injectable()
export class Endings {
  constructor(
    @Inject(LOGGER) private readonly logger: Logger,
    private readonly store: MonitorStore,
    private readonly owners: Owners,
    private readonly openCalls: OpenCalls,
    private readonly metrics: Metrics,
  ) {}

  async end(monitor: Monitor, ending: Ending): Promise<void> {
    await this.recordOwner(monitor, ending);
    if (await this.store.end(monitor, ending)) {
      const status = ending instanceof HttpError ? ending.status : 201;
      this.metrics.instruments?.monitorsEnded.inc({ status });
      this.logger[status >= 500 ? 'error' : 'info']({ ...about(monitor), status }, 'a monitor ended');
      if (isUnknown(ending)) this.reportUnknown(monitor, { stored: true });
    } else if (!(ending instanceof HttpError)) {
      // The lease was lost, as after a freeze, or the monitor was never stored.
      this.logger.warn(
        { ...about(monitor), createdId: ending.id },
        'a creation was answered too late for its monitor',
      );
      await this.store.noteCreated(monitor, ending.id);
      const otherId = (await this.store.latest(monitor.creation_key))?.created_id ?? ending.id;
      if (otherId !== ending.id)
        this.logger.error({ ...about(monitor), ids: [ending.id, otherId] }, 'a creation was stored twice');
    }
  }

  /** False if a 202 has promised that it goes on. */
  async endUnlessAccepted(monitor: Monitor, ending: Ending): Promise<boolean> {
    await this.recordOwner(monitor, ending);
    const ended = await this.store.endUnlessAccepted(monitor, ending);
    if (ended && isUnknown(ending)) this.reportUnknown(monitor, { stored: true });
    return ended;
  }

  /** For a creation that was never stored. Unless its outcome is unknown, it leaves no trace. */
  async storeIfUnknown(monitor: Monitor, ending: Ending): Promise<void> {
    if (!isUnknown(ending)) return;
    const stored = await this.store.add({ ...monitor, ...endedWith(ending) }).catch(() => false);
    this.reportUnknown(monitor, { stored });
  }

  /** If it is not stored, this line is all that there is to find the order by, so it has the fields too. */
  reportUnknown(monitor: Monitor, { stored }: { stored: boolean }): void {
    const body: unknown = stored ? undefined : JSON.parse(monitor.body);
    this.metrics.instruments?.unknownOutcomes.inc();
    this.logger.error({ ...about(monitor), stored, body }, 'the outcome of a creation is unknown');
  }

  /** An answer that is forgotten leads to a second call, so it is held until the database takes it, or we stop. */
  async untilStored<T>(monitor: Monitor, attempt: Attempt, write: () => Promise<T>): Promise<T | undefined> {
    for (;;) {
      try {
        return await write();
      } catch {
        // With no lease there is no row, and so no second call to prevent.
        if (monitor.lease === null || this.openCalls.shutdownSignal.aborted) break;
        await sleep(WRITE_AGAIN_MS);
      }
    }
    const createdId = attempt.state === 'created' ? attempt.id : undefined;
    this.logger.error(
      { ...about(monitor), outcome: attempt.state, createdId },
      "a call's answer could not be stored",
    );
    return undefined;
  }

  /** ACCESS-2: first, so that whoever learns the id can look the order up. */
  private async recordOwner(monitor: Monitor, ending: Ending): Promise<void> {
    if (!(ending instanceof HttpError)) await this.owners.record(monitor, ending.id);
  }
}

function isUnknown(ending: Ending): boolean {
  return ending instanceof HttpError && ending.details.outcome === 'unknown';
}

function about(monitor: Monitor): object {
  const { path, subject, attempts, idempotency_key: idempotencyKey } = monitor;
  return { ...traceOfMonitor(monitor), path, subject, attempts, idempotencyKey };
}
