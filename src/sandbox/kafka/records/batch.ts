export interface Header {
  key: string;
  value: Buffer | null;
}

export interface Message {
  key: Buffer | null;
  value: Buffer | null;
  headers: Header[];
  /** The producer's time; -1 when its format has none. */
  timestampMs: number;
}

export interface Batch {
  compression: string;
  messages: Message[];
  /** Set by an idempotent producer: the same on every resend of this batch. */
  identity?: { producer: string; sequence: number };
}

/** A view would keep its whole request in memory for as long as the record is kept. */
export function copyOf(view: Buffer | null): Buffer | null {
  return view && Buffer.from(view);
}
