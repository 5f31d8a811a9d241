import type { Data } from '../data';
import type { Probe } from '../probe';
import type { Exchange } from '../stage/exchange';

/** Lets all finish before any failure counts. */
export async function allOf<T>(works: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(works);
  return Promise.all(works);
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
  await allOf([first().finally(() => (isOver = true)), probe.within(Infinity, isDue).then(second)]);
}
