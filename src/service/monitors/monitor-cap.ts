import { Inject, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { CONFIG, type Config } from '../platform/config/config';
import { Failure } from '../errors/failure';
import { Metrics } from '../platform/observability/metrics';
import { MonitorStore } from './monitor.store';

/** Within this many of the cap, a creation waits for a fresh count. */
const NEAR_CAP = 1000;
/** A count is reused for this many times as long as it took, so counting takes a fixed share of the time. */
const REUSE_FACTOR = 20;
const REUSE_MS = 1000;

/**
 * SAFE-4's cap on pending monitors. It works from a recent count, so that a creation that
 * needs no monitor neither waits for the database nor fails without it.
 */
@Injectable()
export class MonitorCap implements OnApplicationBootstrap {
  private pending = 0;
  private countedAtMs = -Infinity;
  private countTookMs = 0;
  private counting: Promise<void> | undefined;

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly store: MonitorStore,
    metrics: Metrics,
  ) {
    metrics.backlog = () => store.backlog();
  }

  onApplicationBootstrap(): void {
    void this.count();
  }

  added(): void {
    this.pending += 1;
  }

  async demandRoom(): Promise<void> {
    const cap = this.config.MAX_PENDING_MONITORS;
    const near = this.pending + NEAR_CAP >= cap;
    const reuseMs = near ? Math.min(REUSE_MS, this.countTookMs * REUSE_FACTOR) : REUSE_MS;
    if (performance.now() - this.countedAtMs > reuseMs) {
      const counted = this.count();
      if (near) await counted;
    }
    if (this.pending >= cap) {
      const message = 'Too many creations are still waiting for the Order API.';
      throw new Failure('too-many-monitors', message, { retryAfterSeconds: 5 });
    }
  }

  private count(): Promise<void> {
    const startedAtMs = performance.now();
    this.counting ??= this.store
      .backlog()
      .then(
        ({ pending }) => void (this.pending = pending),
        // The last count stands. The worker reports the outage.
        () => undefined,
      )
      .finally(() => {
        this.counting = undefined;
        this.countedAtMs = performance.now();
        this.countTookMs = this.countedAtMs - startedAtMs;
      });
    return this.counting;
  }
}
