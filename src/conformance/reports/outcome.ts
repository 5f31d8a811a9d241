import { counted } from '../../support/text';
import { groupBy } from '../../support/values';
import type { CheckResult, RunResult } from '../run-result';

export type Status = CheckResult['status'];

export const STATUS_NAMES: Record<Status, string> = {
  failed: 'failed',
  error: 'suite error',
  'not-run': 'not run',
  passed: 'passed',
};

/** The worst first. */
export const STATUSES = Object.keys(STATUS_NAMES) as Status[];

export interface Outcome {
  verdict: RunResult['verdict'] | 'incomplete';
  /** `Failed` */
  title: string;
  /** `3 failed, 297 passed of 300 checks` */
  tally: string;
  counts: Record<Status, number>;
}

const TITLES: Record<Outcome['verdict'], string> = {
  passed: 'Passed',
  failed: 'Failed',
  incomplete: 'Incomplete',
  'did-not-start': 'Did not start',
  'harness-error': 'Suite error',
};

export function countStatuses(checks: readonly { status: Status }[]): Record<Status, number> {
  const counts = { passed: 0, failed: 0, 'not-run': 0, error: 0 };
  for (const { status } of checks) counts[status] += 1;
  return counts;
}

/** What every report says at its top. It says "passed" only if there were checks, and each ran and passed. */
export function outcomeOf({ verdict: stated, checks }: RunResult): Outcome {
  const counts = countStatuses(checks);
  const allPassed = checks.length > 0 && counts.passed === checks.length;
  let verdict: Outcome['verdict'] = stated;
  if (stated === 'passed' && !allPassed) verdict = counts.failed > 0 ? 'failed' : 'incomplete';

  const parts = STATUSES.filter((status) => counts[status] > 0).map((status) =>
    status === 'error' ? counted(counts.error, 'suite error') : `${counts[status]} ${STATUS_NAMES[status]}`,
  );
  let tally = `${counted(checks.length, 'check')}: ${parts.join(', ')}`;
  if (allPassed) tally = `${counts.passed} of ${counted(checks.length, 'check')} passed`;
  if (counts['not-run'] === checks.length)
    tally = checks.length ? `0 of ${counted(checks.length, 'check')} ran` : 'no check ran';
  return { verdict, title: TITLES[verdict], tally, counts };
}

/** The checks of one status by their reason, the most frequent first. */
export function byReason(checks: readonly CheckResult[], status: Status): [string, CheckResult[]][] {
  const matching = checks.filter((check) => check.status === status);
  const groups = [...groupBy(matching, ({ reason }) => reason ?? 'no reason was recorded')];
  return groups.sort(([, a], [, b]) => b.length - a.length);
}

/** `orders`, for `orders/late-answer-creates-once`. */
export function areaOf({ id }: CheckResult): string {
  return /^([^/]+)\//.exec(id)?.[1] ?? 'other';
}
