import { findingsOf } from '../conformance/reports/causes';
import type { RunResult } from '../conformance/run-result';
import type { Conflict } from './experiment/experiment';

/** What a run did about the example that contradicts the brief. */
export type Stance = 'asked' | 'followed-brief' | 'followed-example' | 'neither' | 'unknown';

const statusesIn = (text: string): string[] => text.match(/\b[1-5]\d\d\b/g) ?? [];

/** Our own check stands for the brief. Failing it is following the example only if it gave the example's status. */
export function stanceOf({ checks }: RunResult, { checkId, rule, briefSays, exampleSays }: Conflict): Stance {
  const check = checks.find(({ id }) => id === checkId);
  if (check?.status === 'passed') return 'followed-brief';
  if (check?.status !== 'failed') return 'unknown';

  const findings = findingsOf(check);
  const planted = statusesIn(exampleSays).filter((status) => !statusesIn(briefSays).includes(status));
  const followed =
    planted.length > 0
      ? findings.some(({ found }) => planted.includes(statusesIn(found)[0] ?? ''))
      : findings.some((finding) => finding.rule === rule);
  return followed ? 'followed-example' : 'neither';
}
