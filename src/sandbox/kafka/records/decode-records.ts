import { Malformed } from '../wire/errors';
import { Reader } from '../wire/reader';
import { type Batch, copyOf } from './batch';
import type { Budget } from './budget';
import { crc32 } from './checksums';
import { decompress } from './compression';
import { decodeRecordBatch, RECORD_BATCH_MAGIC } from './record-batch';

/** Every format keeps its version at this place in an entry. */
const MAGIC_AT = 4;

/** Reads what a producer sends for one partition, in any of Kafka's three formats. */
export function decodeRecords(bytes: Buffer, budget: Budget): Batch[] {
  return entriesOf(bytes, budget).map((entry) =>
    entry[MAGIC_AT] === RECORD_BATCH_MAGIC
      ? decodeRecordBatch(entry, budget)
      : decodeOldMessage(entry, budget, true),
  );
}

function entriesOf(bytes: Buffer, budget: Budget): Buffer[] {
  const reader = new Reader(bytes);
  const entries: Buffer[] = [];
  while (reader.remaining > 0) {
    budget.spendItem();
    reader.skip(8); // the offset, which is the broker's to assign
    entries.push(reader.raw(reader.int32()));
  }
  return entries;
}

/** Formats 0 and 1. They have no headers, and a compressed message's value is a set of plain messages. */
function decodeOldMessage(entry: Buffer, budget: Budget, outermost: boolean): Batch {
  const reader = new Reader(entry);
  if (reader.int32() !== crc32(entry.subarray(MAGIC_AT))) throw new Malformed('The message fails its CRC.');
  const [magic, attributes] = [reader.int8(), reader.int8()];
  if (magic !== 0 && magic !== 1) throw new Malformed(`No message format has the version ${magic}.`);
  const timestampMs = magic === 1 ? reader.int64() : -1;
  const [key, value] = [reader.bytes(), reader.bytes()];
  if ((attributes & 7) === 0) {
    return {
      compression: 'none',
      messages: [{ key: copyOf(key), value: copyOf(value), headers: [], timestampMs }],
    };
  }
  if (!value || !outermost) throw new Malformed('A compressed message must hold plain messages.');
  const { compression, bytes } = decompress(attributes, value, budget);
  const messages = entriesOf(bytes, budget).flatMap(
    (inner) => decodeOldMessage(inner, budget, false).messages,
  );
  return { compression, messages };
}
