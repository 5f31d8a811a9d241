import { Inject, Injectable } from '@nestjs/common';
import { LOGGER, type Logger } from '../platform/observability/logger';
import { Metrics } from '../platform/observability/metrics';
import { traceOfMonitor, type Monitor } from './monitor';

/** Tells the operator of each creation that may or may not exist (TRUTH-4). */
@Injectable()
export class UnknownOutcomes {
  constructor(
    @Inject(LOGGER) private readonly logger: Logger,
    private readonly metrics: Metrics,
  ) {}

  /** If it is not stored, this line is all that there is to find the order by, so it has the fields too. */
  report(monitor: Monitor, { stored }: { stored: boolean }): void {
    const { path, subject, idempotency_key: idempotencyKey } = monitor;
    const body: unknown = stored ? undefined : JSON.parse(monitor.body);
    this.metrics.unknownOutcome();
    this.logger.error(
      { ...traceOfMonitor(monitor), path, subject, idempotencyKey, stored, body },
      'the outcome of a creation is unknown',
    );
  }
}
