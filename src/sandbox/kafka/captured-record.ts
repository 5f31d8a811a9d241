import type { Header } from './records/batch';

export interface CapturedRecord {
  topic: string;
  partition: number;
  key: Buffer | null;
  value: Buffer | null;
  headers: Header[];
  acks: number;
  /** `none`, `gzip`, `snappy`, `lz4` or `zstd`. */
  compression: string;
  clientId: string | null;
  /** The producer's own time for the record. */
  timestampMs: number;
  receivedAtMs: number;
  /** When the acknowledgement or the rejection was sent. */
  settledAtMs?: number;
  /** `unanswered`: sent with `acks` 0, met by a `silent` or `drop` fault, or its connection closed first. */
  outcome: 'pending' | 'acknowledged' | 'rejected' | 'unanswered';
}

export function nowMs(): number {
  return performance.timeOrigin + performance.now();
}

/** Roughly what keeping one object costs, besides its bytes. */
const OBJECT_BYTES = 200;

export function weightOf({ key, value, headers, clientId }: CapturedRecord): number {
  let bytes = OBJECT_BYTES + (key?.length ?? 0) + (value?.length ?? 0) + (clientId?.length ?? 0);
  for (const header of headers) bytes += OBJECT_BYTES + header.key.length + (header.value?.length ?? 0);
  return bytes;
}
