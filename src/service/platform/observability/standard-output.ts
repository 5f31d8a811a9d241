import type { DestinationStream } from 'pino';

/** Lines past this are dropped while nothing reads them, so that a stuck collector cannot fill the memory. */
const MAX_UNWRITTEN_BYTES = 16 * 1024 * 1024;
const GATHER_MS = 20;

let lines = '';
let listening = false;

/** Resolves when all lines so far have been written or lost. Behind a blocked pipe, that is never. */
export function flushLog(): Promise<void> {
  const batch = lines;
  lines = '';
  return new Promise((resolve) => {
    if (process.stdout.writableLength > MAX_UNWRITTEN_BYTES) resolve();
    else process.stdout.write(batch, () => resolve());
  });
}

/**
 * SAFE-9: a log that cannot be written loses lines, and nothing else. pino's own destination retries a full
 * disk for ever, and a blocked pipe holds its exit. Lines that come close together share a write.
 */
export function standardOutput(): DestinationStream {
  if (!listening) {
    process.stdout.on('error', () => undefined);
    process.on('exit', () => void flushLog());
    listening = true;
  }
  return {
    write(line) {
      if (lines === '') setTimeout(() => void flushLog(), GATHER_MS);
      lines += line;
    },
  };
}
