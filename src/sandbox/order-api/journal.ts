import type { Call } from './types';

const MAX_BODY_CHARACTERS = 64 * 1024 * 1024;

/** The latest calls, bounded by their number and by the size of their bodies. */
export class Journal {
  private readonly entries = new Map<number, { call: Call; size: number }>();
  private oldestSeq = 0;
  private size = 0;

  constructor(private readonly maxCalls: number) {}

  add(call: Call): void {
    if (this.entries.size === 0) this.oldestSeq = call.seq;
    this.entries.set(call.seq, { call, size: 0 });
    this.weigh(call);
  }

  /** Counts a call's bodies, again once its answer is known, and forgets the oldest calls past a bound. */
  weigh(call: Call): void {
    const entry = this.entries.get(call.seq);
    if (!entry) return;
    const size = call.bodyText.length + (call.answer?.bodyText.length ?? 0);
    this.size += size - entry.size;
    entry.size = size;
    while (this.entries.size > this.maxCalls || (this.size > MAX_BODY_CHARACTERS && this.entries.size > 1)) {
      this.size -= this.entries.get(this.oldestSeq)?.size ?? 0;
      this.entries.delete(this.oldestSeq++);
    }
  }

  calls(): Call[] {
    return Array.from(this.entries.values(), ({ call }) => call);
  }

  clear(): void {
    this.entries.clear();
    this.size = 0;
  }
}
