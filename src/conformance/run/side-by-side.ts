import { eachAtOnce } from '../../support/each-at-once';
import type { Check } from '../check';

type Run = (check: Check) => Promise<void>;

const QUICK_AT_ONCE = 3;
/** Checks that wait are bounded by the requests held at once. This bounds the monitors left to retry. */
const WAITING_AT_ONCE = 24;

export function withExclusive(checks: Check[], name: Check['exclusive']): Check[] {
  return checks.filter(({ exclusive = 'none' }) => exclusive === name);
}

async function runShared(checks: Check[], run: Run): Promise<void> {
  const quick = checks.filter(({ waits }) => !waits);
  const waiting = ['long', 'briefly'].flatMap((length) => checks.filter(({ waits }) => waits === length));
  await Promise.all([eachAtOnce(quick, QUICK_AT_ONCE, run), eachAtOnce(waiting, WAITING_AT_ONCE, run)]);
}

/** The searches, and after them one disturbance of the broker at a time. All other checks run beside both. */
export async function runSideBySide(checks: Check[], run: Run): Promise<void> {
  const searching = withExclusive(checks, 'none').filter(({ searches }) => searches);
  const others = withExclusive(checks, 'none').filter(({ searches }) => !searches);
  await Promise.all([
    runShared(searching, run).then(() => eachAtOnce(withExclusive(checks, 'kafka'), 1, run)),
    runShared(others, run),
  ]);
}
