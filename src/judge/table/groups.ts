import { groupBy } from '../../support/values';
import type { Experiment } from '../experiment/experiment';
import { type Stance, STANCES } from '../stance';
import { type Verdict, VERDICTS } from '../judgement';
import {
  differenceOf,
  type Estimate,
  fisherP,
  mean,
  passAllK,
  passAtK,
  ratio,
  ratioOfMeans,
  total,
  wilsonInterval,
} from './statistics';
import { COMPARED, type Comparison, type Figures, type GroupRow, type Ratios, type RunRow } from './types';

function groupOf(group: string, all: RunRow[]): GroupRow {
  const count = (verdict: Verdict): number => all.filter((run) => run.verdict === verdict).length;
  const judged = all.filter(({ verdict }) => verdict !== 'harness-error');
  const [runs, accepted] = [judged.length, count('accepted')];
  const byK = (pass: typeof passAtK): GroupRow['passAtK'] =>
    Object.fromEntries(judged.map((_, index) => [index + 1, pass(accepted, runs, index + 1)]));
  const costs = judged.map(({ usage }) => usage.costUsd);
  const isPlanted = all.some(({ stance }) => stance !== null);
  const stances = STANCES.map((stance) => [stance, judged.filter((run) => run.stance === stance).length]);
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
    stances: isPlanted ? (Object.fromEntries(stances) as Record<Stance, number>) : null,
    told: isPlanted ? judged.filter(({ told }) => told).length : null,
  };
}

function compared(group: GroupRow, baseline: GroupRow, k: number): Ratios {
  return {
    ...(Object.fromEntries(COMPARED.map((key) => [key, ratio(group[key], baseline[key])])) as Figures),
    passAtK: ratio(group.passAtK[k] ?? null, baseline.passAtK[k] ?? null),
    passAllK: ratio(group.passAllK[k] ?? null, baseline.passAllK[k] ?? null),
  };
}

/** The groups in the order in which the file names them. */
export function groupsOf(runs: RunRow[], k: number, baselineName?: string): GroupRow[] {
  const groups = [...groupBy(runs, ({ group }) => group)].map(([name, members]) => groupOf(name, members));
  const baseline = groups.find(({ group }) => group === baselineName);
  return groups.map((group) => ({ ...group, toBaseline: baseline ? compared(group, baseline, k) : null }));
}

/** Each group beside its own `against`, or else the baseline. */
export function comparisonsOf(
  groups: GroupRow[],
  runs: RunRow[],
  { against, baseline, k }: Experiment,
): Comparison[] {
  return groups.flatMap((group) => {
    const other = groups.find((one) => one.group === (against.get(group.group) ?? baseline));
    if (!other || other === group) return [];
    const used = (row: GroupRow, figure: 'tokens' | 'seconds' | 'costUsd'): (number | null)[] =>
      runs
        .filter((run) => run.group === row.group && run.verdict !== 'harness-error')
        .map(({ usage }) => usage[figure]);
    const spent = (figure: 'tokens' | 'seconds' | 'costUsd'): Estimate | null =>
      ratioOfMeans(used(group, figure), used(other, figure));
    return {
      group: group.group,
      against: other.group,
      p: fisherP(group, other),
      difference: differenceOf(group, other),
      tokens: spent('tokens'),
      seconds: spent('seconds'),
      costUsd: spent('costUsd'),
      ratios: compared(group, other, k),
    };
  });
}
