import { Inject, Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { CONFIG, type Config } from '../platform/config/config';
import { MonitorStore } from './monitor.store';

/** Small deletions, so that none holds up other writes. */
const ROWS_PER_DELETE = 500;

/** Removes ended monitors, and with them their callers' keys, once they are past retention (DURABLE-5). */
@Injectable()
export class Retention implements OnApplicationBootstrap, OnModuleDestroy {
  private timer: NodeJS.Timeout | undefined;

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly monitors: MonitorStore,
  ) {}

  onApplicationBootstrap(): void {
    const everyMs = Math.min(60_000, Math.max(250, this.config.MONITOR_RETENTION_MS / 4));
    // A sweep that meets an outage is made up for by the next.
    const sweep = (): void =>
      void this.sweep()
        .catch(() => undefined)
        .finally(() => this.timer?.refresh());
    this.timer = setTimeout(sweep, everyMs);
  }

  onModuleDestroy(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private async sweep(): Promise<void> {
    const cutOffMs = this.monitors.nowMs() - this.config.MONITOR_RETENTION_MS;
    let removed = Infinity;
    while (this.timer && removed >= ROWS_PER_DELETE) {
      removed = await this.monitors.removeEnded(cutOffMs, ROWS_PER_DELETE);
    }
  }
}
