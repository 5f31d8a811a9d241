import { Decompress } from 'fzstd';
import { Malformed } from '../wire/errors';
import { Reader } from '../wire/reader';
import type { Budget } from './budget';

const MAGIC = 0xfd2fb528;
const FLAG = { singleSegment: 0x20, checksum: 0x04 };
const BLOCK = { raw: 0, repeatedByte: 1, compressed: 2 };
const MAX_BLOCK_BYTES = 128 * 2 ** 10;

/**
 * The decoder allocates whatever window a frame's header asks for, up to 2 GiB. So each frame gets
 * a header of ours, with a window no larger than its blocks, or the budget, can fill.
 */
export function unpackZstd(packed: Buffer, budget: Budget): Buffer {
  const input = new Reader(packed);
  const parts: Uint8Array[] = [];
  while (input.remaining > 0) {
    const flags = skipHeader(input);
    const start = input.position;
    const windowBytes = Math.min(skipBlocks(input, budget), budget.bytes);
    const frame = Buffer.concat([header(windowBytes), packed.subarray(start, input.position)]);
    new Decompress((part) => {
      budget.spendBytes(part.length);
      parts.push(part);
    }).push(frame, true);
    // The batch's CRC covers the same bytes.
    if (flags & FLAG.checksum) input.skip(4);
  }
  return Buffer.concat(parts);
}

function skipHeader(input: Reader): number {
  if (input.raw(4).readUInt32LE() !== MAGIC) throw new Malformed('A zstd frame lacks its magic number.');
  const flags = input.int8() & 0xff;
  const dictionaryIdBytes = (1 << (flags & 3)) >> 1;
  const singleSegment = flags & FLAG.singleSegment ? 1 : 0;
  const contentSizeBytes = flags >> 6 ? 1 << (flags >> 6) : singleSegment;
  input.skip(1 - singleSegment + dictionaryIdBytes + contentSizeBytes);
  return flags;
}

/** Gives the most that the frame's blocks can unpack to. */
function skipBlocks(input: Reader, budget: Budget): number {
  let mostBytes = 0;
  for (let last = false; !last;) {
    const head = input.raw(3).readUIntLE(0, 3);
    const [type, size] = [(head >> 1) & 3, head >> 3];
    last = (head & 1) === 1;
    input.skip(type === BLOCK.repeatedByte ? 1 : size);
    mostBytes += type === BLOCK.compressed ? MAX_BLOCK_BYTES : size;
    // The decoder shifts its whole window for every block, so even an empty one has a price.
    budget.spendBytes(MAX_BLOCK_BYTES / 8);
  }
  return mostBytes;
}

function header(windowBytes: number): Buffer {
  const exponent = Math.ceil(Math.log2(Math.max(windowBytes, MAX_BLOCK_BYTES))) - 10;
  const bytes = Buffer.from([0, 0, 0, 0, 0, exponent << 3]);
  bytes.writeUInt32LE(MAGIC);
  return bytes;
}
