export const LANES = ['client', 'bff', 'order-api', 'kafka'] as const;
export type Lane = (typeof LANES)[number];

/** One message between two lanes, or a note on one lane when `from` and `to` are the same. */
export interface TimelineEvent {
  /** Milliseconds since the timeline began. */
  atMs: number;
  from: Lane;
  to: Lane;
  kind: 'request' | 'response' | 'record' | 'ack' | 'fault' | 'note';
  /** One line: `POST /orders`, `201`, `hangs`. Like every text here, it may come from a stranger. */
  label: string;
  status?: number;
  headers?: { name: string; value: string }[];
  body?: string;
}
