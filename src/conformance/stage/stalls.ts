import { nowMs } from './clock';

const TICK_MS = 100;

/** Notices when the suite's own process stands still. Its Order API and broker then keep a service waiting too. */
export class Stalls {
  private tickedAtMs = nowMs();
  private stalledAtMs = 0;
  private readonly timer = setInterval(() => this.tick(), TICK_MS).unref();

  constructor(private readonly limitMs: number) {}

  since(startMs: number): boolean {
    this.tick();
    return this.stalledAtMs > startMs;
  }

  stop(): void {
    clearInterval(this.timer);
  }

  private tick(): void {
    if (nowMs() - this.tickedAtMs > TICK_MS + this.limitMs) this.stalledAtMs = nowMs();
    this.tickedAtMs = nowMs();
  }
}
