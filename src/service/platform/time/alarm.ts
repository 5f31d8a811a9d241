/** A sleep that can be brought forward, also before it has begun. */
export class Alarm {
  private atMs = Infinity;
  private timer: NodeJS.Timeout | undefined;
  private wake: (() => void) | undefined;

  ringWithin(delayMs: number): void {
    const atMs = performance.now() + delayMs;
    if (atMs >= this.atMs) return;
    this.atMs = atMs;
    this.arm();
  }

  async sleep(delayMs: number): Promise<void> {
    this.atMs = Math.min(this.atMs, performance.now() + delayMs);
    await new Promise<void>((resolve) => {
      this.wake = resolve;
      this.arm();
    });
    this.wake = undefined;
    this.atMs = Infinity;
  }

  private arm(): void {
    clearTimeout(this.timer);
    if (this.wake) this.timer = setTimeout(this.wake, Math.max(1, this.atMs - performance.now()));
  }
}
