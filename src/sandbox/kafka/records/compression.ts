import { gunzipSync } from 'node:zlib';
import { Malformed, OverLimit } from '../wire/errors';
import type { Budget } from './budget';
import { unpackLz4 } from './lz4';
import { unpackSnappy } from './snappy';
import { unpackZstd } from './zstd';

interface Codec {
  name: string;
  unpack: (packed: Buffer, budget: Budget) => Buffer;
}

/** In the order of their ids. */
const CODECS: readonly Codec[] = [
  { name: 'none', unpack: (packed) => packed },
  { name: 'gzip', unpack: unpackGzip },
  { name: 'snappy', unpack: unpackSnappy },
  { name: 'lz4', unpack: unpackLz4 },
  { name: 'zstd', unpack: unpackZstd },
];

/** The lowest three bits of a batch's attributes name its compression. */
export function decompress(
  attributes: number,
  packed: Buffer,
  budget: Budget,
): { compression: string; bytes: Buffer } {
  const codec = CODECS[attributes & 7];
  if (!codec) throw new Malformed(`No compression has the id ${attributes & 7}.`);
  try {
    return { compression: codec.name, bytes: codec.unpack(packed, budget) };
  } catch (cause) {
    throw cause instanceof OverLimit
      ? cause
      : new Malformed(`The data is not valid ${codec.name}.`, { cause });
  }
}

function unpackGzip(packed: Buffer, budget: Budget): Buffer {
  try {
    const bytes = gunzipSync(packed, { maxOutputLength: budget.bytes + 1 });
    budget.spendBytes(bytes.length);
    return bytes;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') budget.refuse();
    throw error;
  }
}
