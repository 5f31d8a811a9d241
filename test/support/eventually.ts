import { setTimeout as sleep } from 'node:timers/promises';

/** Repeats `look` until it stops throwing, and gives its value. At the deadline its last error stands. */
export async function eventually<T>(look: () => T | Promise<T>, timeoutMs = 20_000): Promise<T> {
  const deadlineMs = Date.now() + timeoutMs;
  for (;;) {
    try {
      return await look();
    } catch (error) {
      if (Date.now() > deadlineMs) throw error;
      await sleep(25);
    }
  }
}
