export interface Progress {
  update(done: number, total: number): void;
  /** Leaves the cursor at the start of an empty line. Later updates are ignored. */
  end(): void;
}

interface Output {
  write(text: string): unknown;
  isTTY?: boolean;
  columns?: number;
}

const BAR_WIDTH = 24;
const CLEAR_LINE = '\r\x1b[K';
const LOG_EVERY_MS = 10_000;

/** A bar that redraws itself on a terminal. In a pipe or a CI log, a plain line every ten seconds. */
export function progress(stream: Output): Progress {
  const redraws = stream.isTTY === true && process.env.TERM !== 'dumb';
  let loggedAt = Date.now();
  let drawn = false;
  let ended = false;

  return {
    update(done, total) {
      if (ended) return;
      const count = `${done}/${total} checks`;
      if (redraws) {
        const filled = total > 0 ? Math.floor(BAR_WIDTH * Math.min(1, done / total)) : 0;
        const line = `${'█'.repeat(filled).padEnd(BAR_WIDTH, '░')} ${count}`;
        // A line that wraps cannot be redrawn.
        stream.write(CLEAR_LINE + (stream.columns && stream.columns <= line.length ? count : line));
        drawn = true;
      } else if (Date.now() - loggedAt >= LOG_EVERY_MS) {
        stream.write(`${count}\n`);
        loggedAt = Date.now();
      }
    },
    end() {
      if (drawn && !ended) stream.write(CLEAR_LINE);
      ended = true;
    },
  };
}
