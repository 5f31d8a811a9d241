/** A sleep that can be brought forward, also before it has begun. */
export class Alarm {
  private atMs = Infinity;
  private timer: NodeJS.Timeout | undefined;
  private wake: (() => void) | undefined;

  ringBy(atMs: number): void {
    if (atMs >= this.atMs) return;
    this.atMs = atMs;
    this.arm();
  }

  async sleepUntil(atMs: number): Promise<void> {
    this.atMs = Math.min(this.atMs, atMs);
    await new Promise<void>((resolve) => {
      this.wake = resolve;
      this.arm();
    });
    this.wake = undefined;
    this.atMs = Infinity;
  }

  private arm(): void {
    clearTimeout(this.timer);
    if (this.wake) this.timer = setTimeout(this.wake, Math.max(1, this.atMs - Date.now()));
  }
}
