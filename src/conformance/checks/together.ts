import type { Data } from '../data';
import type { Probe } from '../probe';

/** Does the work several times at once, each with data of its own, and lets all finish before any failure counts. */
export async function together<T>(
  probe: Probe,
  times: number,
  work: (data: Data, index: number) => Promise<T>,
): Promise<T[]> {
  const data = Array.from({ length: times }, () => probe.data.next());
  const outcomes = await Promise.allSettled(data.map(work));
  return outcomes.map((outcome) => {
    if (outcome.status === 'rejected') throw outcome.reason;
    return outcome.value;
  });
}
