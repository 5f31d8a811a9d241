import { groupBy } from '../../support/values';
import type { CheckResult, Finding, RunResult } from '../run-result';
import { partFor } from './rule-blocks';

/** One defect, however many checks met it. */
export interface Cause {
  cause: string;
  summary: string;
  /** The rules that it breaks, the example's first. */
  rules: { id: string; text: string }[];
  /** The failed checks that met it, each once, in the run's order. */
  checks: CheckResult[];
  /** The check that shows it most plainly. */
  example: Occurrence;
  /** What checks could not go on to see because of it, the most frequent first. */
  consequences: { text: string; checkIds: string[] }[];
}

interface Occurrence {
  check: CheckResult;
  finding: Finding;
}

/** A failed check always has something to show, so that no failure drops out of a report. */
export function findingsOf(check: CheckResult): Finding[] {
  if (check.status !== 'failed' || check.findings.length > 0) return check.findings;
  return [
    {
      rule: check.covers[0] ?? '',
      cause: check.id,
      summary: `Failed: ${check.title}`,
      expected: check.title,
      found: check.reason ?? 'no detail was recorded',
    },
  ];
}

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\w/]{3,}/g) ?? [];

/** The plainest check is about the broken rule, has a title most like the defect, and has little else to show. */
function plainer(best: Occurrence, next: Occurrence): Occurrence {
  const ranks = ({ check, finding }: Occurrence): number[] => {
    const [title, summary] = [new Set(wordsOf(check.title)), new Set(wordsOf(finding.summary))];
    const shared = [...title].filter((word) => summary.has(word)).length;
    const likeness = shared / (title.size + summary.size - shared || 1);
    return [
      Number(!check.covers.includes(finding.rule)),
      check.findings.length,
      -likeness,
      check.timeline.length || Infinity,
    ];
  };
  const [ofBest, ofNext] = [ranks(best), ranks(next)];
  const order = ofNext.map((rank, index) => rank - (ofBest[index] ?? 0)).find(Boolean) ?? 0;
  return order < 0 ? next : best;
}

function consequencesOf(occurrences: Occurrence[]): Cause['consequences'] {
  return [...groupBy(occurrences, ({ finding }) => finding.consequence ?? '')]
    .filter(([text]) => text)
    .map(([text, group]) => ({ text, checkIds: [...new Set(group.map(({ check }) => check.id))] }))
    .sort((a, b) => b.checkIds.length - a.checkIds.length);
}

/** The defects behind the failed checks, the most widespread first. The suite's own errors are no cause. */
export function groupByCause(result: Pick<RunResult, 'checks' | 'rules'>): Cause[] {
  const failed = result.checks.filter(({ status }) => status === 'failed');
  const all = failed.flatMap((check) => findingsOf(check).map((finding) => ({ check, finding })));
  const byCause = groupBy(all, ({ finding }) => finding.cause);
  const ruleTexts = new Map(result.rules.map(({ id, text }) => [id, text]));
  const causes = [...byCause].map(([cause, occurrences]) => {
    const example = occurrences.reduce(plainer);
    const ruleIds = new Set([example, ...occurrences].map(({ finding }) => finding.rule).filter(Boolean));
    return {
      cause,
      summary: example.finding.summary,
      rules: [...ruleIds].map((id) => ({ id, text: partFor(cause, ruleTexts.get(id) ?? '') })),
      checks: [...new Set(occurrences.map(({ check }) => check))],
      example,
      consequences: consequencesOf(occurrences),
    };
  });
  return causes.sort((a, b) => b.checks.length - a.checks.length);
}
