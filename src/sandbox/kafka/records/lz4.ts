import { Malformed } from '../wire/errors';
import { Reader } from '../wire/reader';
import { Writer } from '../wire/writer';
import type { Budget } from './budget';

const MAGIC = 0x184d2204;
const FLAG = { blockChecksums: 0x10, contentSize: 0x08, contentChecksum: 0x04, dictionary: 0x01 };
const STORED_AS_IS = 0x80000000;
const MIN_MATCH_BYTES = 4;

/**
 * Reads LZ4 frames. It is ours because the pure JavaScript libraries do not stop at a limit.
 * LZ4's checksums are passed over: the batch's CRC covers the same bytes.
 */
export function unpackLz4(packed: Buffer, budget: Budget): Buffer {
  const input = new Reader(packed);
  const output = new Writer();
  const uint32 = (): number => input.raw(4).readUInt32LE();
  while (input.remaining > 0) {
    if (uint32() !== MAGIC) throw new Malformed('An LZ4 frame lacks its magic number.');
    const flags = input.int8();
    input.skip(2 + (flags & FLAG.contentSize ? 8 : 0) + (flags & FLAG.dictionary ? 4 : 0));
    for (let size = uint32(); size !== 0; size = uint32()) {
      const block = input.raw(size % STORED_AS_IS);
      if (size >= STORED_AS_IS) append(block, output, budget);
      else unpackBlock(new Reader(block), output, budget);
      if (flags & FLAG.blockChecksums) input.skip(4);
    }
    if (flags & FLAG.contentChecksum) input.skip(4);
  }
  return output.toBuffer();
}

/** A block alternates literal bytes with matches, which repeat earlier output. It ends on literals. */
function unpackBlock(block: Reader, output: Writer, budget: Budget): void {
  for (;;) {
    const token = block.int8() & 0xff;
    append(block.raw(readLength(block, token >> 4)), output, budget);
    if (block.remaining === 0) return;
    const distance = block.raw(2).readUInt16LE();
    const length = MIN_MATCH_BYTES + readLength(block, token & 0xf);
    const soFar = output.toBuffer();
    if (distance === 0 || distance > soFar.length)
      throw new Malformed('An LZ4 match lies outside the output.');
    budget.spendBytes(length);
    // A match longer than its distance repeats itself, which is what `fill` does with a pattern.
    output.raw(Buffer.allocUnsafe(length).fill(soFar.subarray(-distance)));
  }
}

function readLength(block: Reader, nibble: number): number {
  let length = nibble;
  for (let more = nibble === 0xf; more;) {
    const byte = block.int8() & 0xff;
    length += byte;
    more = byte === 0xff;
  }
  return length;
}

function append(bytes: Buffer, output: Writer, budget: Budget): void {
  budget.spendBytes(bytes.length);
  output.raw(bytes);
}
