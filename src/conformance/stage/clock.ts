import { setTimeout as sleep } from 'node:timers/promises';

const LOOK_EVERY_MS = 20;

/** The sandbox's clock. */
export function nowMs(): number {
  return performance.timeOrigin + performance.now();
}

export async function pause(durationMs: number, signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  if (durationMs > 0) await sleep(durationMs, undefined, { signal });
}

/** Waits until `isDone`, or until a deadline that may move. Says whether it is done. */
export async function waitFor(
  isDone: () => boolean,
  deadlineMs = (): number => Infinity,
  signal?: AbortSignal,
): Promise<boolean> {
  while (!isDone()) {
    const overdue = nowMs() > deadlineMs();
    // Even when overdue: if this process was the one held up, what it waits for may lie unread in a socket.
    await pause(LOOK_EVERY_MS, signal);
    if (overdue && nowMs() > deadlineMs()) return isDone();
  }
  return true;
}

export function inMs(durationMs: number): string {
  return `${Math.round(durationMs)} ms`;
}
