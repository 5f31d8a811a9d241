import { uncompress } from 'snappyjs';
import { Reader } from '../wire/reader';
import type { Budget } from './budget';

const XERIAL_MAGIC = Buffer.from('\x82SNAPPY\0', 'latin1');
const XERIAL_HEADER_BYTES = 16;

/** librdkafka and franz-go send one raw block; Java and kafka-python send blocks in xerial's framing. */
export function unpackSnappy(packed: Buffer, budget: Budget): Buffer {
  if (!packed.subarray(0, XERIAL_MAGIC.length).equals(XERIAL_MAGIC)) return unpackBlock(packed, budget);
  const reader = new Reader(packed);
  reader.skip(XERIAL_HEADER_BYTES);
  const blocks: Buffer[] = [];
  while (reader.remaining > 0) {
    budget.spendItem();
    blocks.push(unpackBlock(reader.raw(reader.int32()), budget));
  }
  return Buffer.concat(blocks);
}

function unpackBlock(block: Buffer, budget: Budget): Buffer {
  // A block opens with its unpacked length.
  budget.spendBytes(new Reader(block).unsignedVarint());
  return uncompress(block);
}
