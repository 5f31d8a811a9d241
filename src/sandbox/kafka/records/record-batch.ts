import { Malformed } from '../wire/errors';
import { Reader } from '../wire/reader';
import { Writer } from '../wire/writer';
import { type Batch, copyOf, type Header, type Message } from './batch';
import type { Budget } from './budget';
import { crc32c } from './checksums';
import { decompress } from './compression';

export const RECORD_BATCH_MAGIC = 2;
const CHECKED_FROM = 9;

/** Reads the format of Kafka 0.11 and later. `entry` is what follows the batch's offset and length. */
export function decodeRecordBatch(entry: Buffer, budget: Budget): Batch {
  const head = new Reader(entry);
  head.skip(5); // leader epoch, magic
  if (head.int32() !== crc32c(entry.subarray(CHECKED_FROM))) throw new Malformed('The batch fails its CRC.');
  const attributes = head.int16();
  head.skip(4); // last offset delta
  const firstTimestampMs = head.int64();
  head.skip(8); // latest timestamp
  const [producerId, epoch, sequence, count] = [head.int64(), head.int16(), head.int32(), head.int32()];

  const { compression, bytes } = decompress(attributes, head.raw(head.remaining), budget);
  const body = new Reader(bytes);
  const messages: Message[] = [];
  while (body.remaining > 0) messages.push(decodeRecord(body, firstTimestampMs, budget));
  if (messages.length !== count) throw new Malformed(`Expected ${count} records, found ${messages.length}.`);

  const idempotent = producerId >= 0 && sequence >= 0;
  return {
    compression,
    messages,
    identity: idempotent ? { producer: `${producerId}/${epoch}`, sequence } : undefined,
  };
}

function decodeRecord(body: Reader, firstTimestampMs: number, budget: Budget): Message {
  budget.spendItem();
  const end = body.varint() + body.position;
  body.skip(1); // attributes
  const timestampMs = firstTimestampMs + body.varint();
  body.varint(); // offset delta
  const key = copyOf(body.nullableRaw(body.varint()));
  const value = copyOf(body.nullableRaw(body.varint()));
  const headers: Header[] = [];
  for (let count = body.varint(); count > 0; count--) {
    budget.spendItem();
    headers.push({ key: body.raw(body.varint()).toString(), value: copyOf(body.nullableRaw(body.varint())) });
  }
  if (body.position !== end) throw new Malformed('A record does not have the length it states.');
  return { key, value, headers, timestampMs };
}

/** One uncompressed batch with one record, for consumers. */
export function encodeRecordBatch(offset: number, message: Message): Buffer {
  const record = new Writer().int8(0).varint(0).varint(0);
  const field = (bytes: Buffer | null): Writer =>
    bytes ? record.varint(bytes.length).raw(bytes) : record.varint(-1);
  field(message.key);
  field(message.value).varint(message.headers.length);
  for (const header of message.headers) {
    field(Buffer.from(header.key));
    field(header.value);
  }
  const recordBytes = record.toBuffer();

  const checked = new Writer().int16(0).int32(0).int64(message.timestampMs).int64(message.timestampMs);
  checked.int64(-1).int16(-1).int32(-1); // no producer, epoch or sequence
  const checkedBytes = checked.int32(1).varint(recordBytes.length).raw(recordBytes).toBuffer();

  const batch = new Writer().int64(offset).int32(CHECKED_FROM + checkedBytes.length);
  return batch.int32(0).int8(RECORD_BATCH_MAGIC).int32(crc32c(checkedBytes)).raw(checkedBytes).toBuffer();
}
