import { readFileSync, statSync } from 'node:fs';

const MAX_FILE_BYTES = 1024 * 1024;

/** Reads a small file as editors save it: UTF-8 or, by its byte-order mark, UTF-16. */
export function readTextFile(path: string): string {
  let bytes: Buffer | undefined;
  try {
    if (statSync(path).size <= MAX_FILE_BYTES) bytes = readFileSync(path);
  } catch (error) {
    throw new Error(`expected a readable file (${String((error as NodeJS.ErrnoException).code)})`);
  }
  if (!bytes) throw new Error('expected a file of at most 1 MiB');

  if (bytes[0] === 0xfe && bytes[1] === 0xff && bytes.length % 2 === 0) bytes.swap16();
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8';
  return new TextDecoder(encoding).decode(bytes);
}
