import { performance } from 'node:perf_hooks';

const PERIOD_MS = 200;
const BUSY_SHARE = 0.87;

/** Tells whether the process is short of CPU. Work is then done in larger batches, which cost less. */
export class Saturation {
  private periodStart = performance.eventLoopUtilization();
  private wasBusy = false;

  isReached(): boolean {
    const { idle, active, utilization } = performance.eventLoopUtilization(this.periodStart);
    if (idle + active > PERIOD_MS) {
      this.wasBusy = utilization > BUSY_SHARE;
      this.periodStart = performance.eventLoopUtilization();
    }
    return this.wasBusy;
  }
}
