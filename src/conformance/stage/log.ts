import { nowMs } from './clock';

const KEPT_CHARACTERS = 2 * 1024 * 1024;

/** The newest of what a candidate printed, with the time at which each piece came. */
export class Log {
  private readonly pieces: { atMs: number; text: string }[] = [];
  private size = 0;

  add(text: string): void {
    this.pieces.push({ atMs: nowMs(), text });
    this.size += text.length;
    while (this.size > KEPT_CHARACTERS) this.size -= this.pieces.shift()?.text.length ?? 0;
  }

  /** The last `limit` characters printed between two times. */
  text(limit = KEPT_CHARACTERS, fromMs = 0, toMs = Infinity): string {
    const texts = this.pieces.filter(({ atMs }) => atMs >= fromMs && atMs <= toMs).map(({ text }) => text);
    return texts.join('').slice(-limit);
  }
}
