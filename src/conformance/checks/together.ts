import type { Data } from '../data';
import type { Probe } from '../probe';
import { waitFor } from '../stage/clock';
import type { Exchange } from '../stage/exchange';

/** Lets all finish before any failure counts. */
export async function allOf<T>(works: Promise<T>[]): Promise<T[]> {
  return (await Promise.allSettled(works)).map((outcome) => {
    if (outcome.status === 'rejected') throw outcome.reason;
    return outcome.value;
  });
}

/** Does the work several times at once, each with data of its own. */
export function together<T>(
  probe: Probe,
  times: number,
  work: (data: Data, index: number) => Promise<T>,
): Promise<T[]> {
  return allOf(Array.from({ length: times }, () => probe.data.next()).map(work));
}

/** Sends a second request once the first has made its call, or its record, so that both can carry the same data. */
export async function overlapping(
  probe: Probe,
  after: 'calls' | 'records',
  first: () => Promise<Exchange>,
  second: () => Promise<Exchange>,
): Promise<void> {
  const index = probe.exchanges.length;
  let isOver = false;
  const isDue = (): boolean => isOver || (probe.exchanges[index]?.[after].length ?? 0) > 0;
  await allOf([
    first().finally(() => (isOver = true)),
    waitFor(isDue, () => Infinity, probe.stage.signal).then(second),
  ]);
}
