import { type Verdict, VERDICTS } from '../judgement';
import { mean, passAllK, passAtK, ratio, total, wilsonInterval } from './statistics';
import { COMPARED, type Figures, type GroupRow, type RunRow } from './types';

function groupOf(group: string, all: RunRow[]): GroupRow {
  const count = (verdict: Verdict): number => all.filter((run) => run.verdict === verdict).length;
  const judged = all.filter(({ verdict }) => verdict !== 'harness-error');
  const [runs, accepted] = [judged.length, count('accepted')];
  const byK = (pass: typeof passAtK): GroupRow['passAtK'] =>
    Object.fromEntries(judged.map((_, index) => [index + 1, pass(accepted, runs, index + 1)]));
  const costs = judged.map(({ usage }) => usage.costUsd);
  return {
    group,
    runs,
    accepted,
    verdicts: Object.fromEntries(
      VERDICTS.map((verdict) => [verdict, count(verdict)]),
    ) as GroupRow['verdicts'],
    acceptedShare: ratio(accepted, runs),
    interval: wilsonInterval(accepted, runs),
    passAtK: byK(passAtK),
    passAllK: byK(passAllK),
    // A run that never reached the checks passed none, or giving up would raise the share.
    checksPassedShare: mean(judged.map(({ checksPassed, checks }) => ratio(checksPassed, checks) ?? 0)),
    meanTokens: mean(judged.map(({ usage }) => usage.tokens)),
    meanSeconds: mean(judged.map(({ usage }) => usage.seconds)),
    meanCostUsd: mean(costs),
    costPerAcceptedUsd: ratio(total(costs), accepted),
    runsWithKnownCost: costs.filter((cost) => cost !== null).length,
    toBaseline: null,
  };
}

function compared(group: GroupRow, baseline: GroupRow, k: number): GroupRow['toBaseline'] {
  return {
    ...(Object.fromEntries(COMPARED.map((key) => [key, ratio(group[key], baseline[key])])) as Figures),
    passAtK: ratio(group.passAtK[k] ?? null, baseline.passAtK[k] ?? null),
    passAllK: ratio(group.passAllK[k] ?? null, baseline.passAllK[k] ?? null),
  };
}

/** The groups in the order in which the file names them. */
export function groupsOf(runs: RunRow[], k: number, baselineName?: string): GroupRow[] {
  const names = [...new Set(runs.map(({ group }) => group))];
  const groups = names.map((name) =>
    groupOf(
      name,
      runs.filter(({ group }) => group === name),
    ),
  );
  const baseline = groups.find(({ group }) => group === baselineName);
  return groups.map((group) => ({ ...group, toBaseline: baseline ? compared(group, baseline, k) : null }));
}
