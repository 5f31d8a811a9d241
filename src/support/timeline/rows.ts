import type { Lane, TimelineEvent } from './timeline';

export const LANE_NAMES: Record<Lane, string> = {
  client: 'Client',
  bff: 'BFF',
  'order-api': 'Order API',
  kafka: 'Kafka',
};

export type Row = TimelineEvent | { omitted: number };

/** The events in time order. Of a long exchange it keeps how it began and how it ended. */
export function rowsOf(events: readonly TimelineEvent[], maxRows: number): Row[] {
  const ordered = events.toSorted((a, b) => a.atMs - b.atMs);
  if (ordered.length <= maxRows) return ordered;
  const head = Math.floor(maxRows / 2);
  const omitted = ordered.length - maxRows + 1;
  return [...ordered.slice(0, head), { omitted }, ...ordered.slice(head + omitted)];
}

/** The label, with the status in front unless it says so already. */
export function captionOf({ label, status }: TimelineEvent): string {
  return status === undefined || label.includes(String(status)) ? label : `${status} ${label}`;
}

export type Tone = 'good' | 'warn' | 'bad' | 'record' | 'plain';

export function toneOf({ kind, status }: TimelineEvent): Tone {
  if (kind === 'fault') return 'bad';
  if (kind === 'record' || kind === 'ack') return 'record';
  if (status === undefined) return 'plain';
  if (status >= 500) return 'bad';
  return status >= 300 ? 'warn' : 'good';
}
