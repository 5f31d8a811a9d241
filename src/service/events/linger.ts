import { performance } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';

const MAX_LINGER_MS = 12;
/** With this many records, the request's own cost no longer matters. */
const FULL_BATCH = 24;

/**
 * Lets a batch fill, as `linger.ms` does in Kafka's own producer, since a request costs far more CPU than a record.
 * It ends as soon as the process has nothing else to do, for then no more events are coming.
 */
export async function linger(queue: { size: number }): Promise<void> {
  const untilMs = performance.now() + MAX_LINGER_MS;
  while (queue.size < FULL_BATCH && performance.now() < untilMs) {
    const before = performance.eventLoopUtilization();
    await sleep(1);
    if (performance.eventLoopUtilization(before).utilization < 0.5) return;
  }
}
