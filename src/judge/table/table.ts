import { SETUP_LOG } from '../suite-runner';
import type { Experiment, Run } from '../experiment/experiment';
import type { Inspection } from '../inspect/inspect';
import { harnessError, type Judgement } from '../judgement';
import { CONTROL_NAME, nameOf, reportFolder } from '../out-folder';
import { groupsOf } from './groups';
import type { CauseRow, RunRow, Table } from './types';

export interface Judged {
  run: Run;
  inspection: Inspection;
  judgement?: Judgement;
}

const reportOf = ({ suite }: Judgement, name: string): string | null =>
  suite ? `${reportFolder(name)}/report.html` : null;

function rowOf(
  { run, inspection, judgement = harnessError('Not judged.') }: Judged,
  { kit }: Experiment,
): RunRow {
  const { verdict, reason, causes, suite, stance = 'unknown', firstLook } = judgement;
  const { note, ...usage } = run.usage;
  const name = nameOf(run.id);
  const setupRan = run.launch.setup !== undefined && (suite !== undefined || verdict === 'did-not-start');
  return {
    id: run.id,
    group: run.group,
    verdict,
    reason,
    causes,
    seed: suite?.seed ?? null,
    checksPassed: suite?.checksPassed ?? null,
    checks: suite?.checks ?? null,
    rules: suite?.rules ?? {},
    usage,
    stance: kit?.conflict ? stance : null,
    changes: inspection.changes,
    question: inspection.question ?? null,
    notes: [
      ...(firstLook ? [`Judged again alone. The first look gave: ${firstLook}.`] : []),
      ...(note ? [`Its cost is unknown. ${note}`] : []),
    ],
    report: reportOf(judgement, name),
    setupLog: setupRan ? `${reportFolder(name)}/${SETUP_LOG}` : null,
  };
}

/** Each defect once, the one that most runs have first. */
function causesOf(runs: RunRow[]): CauseRow[] {
  const rows = new Map<string, CauseRow>();
  for (const { id, causes } of runs) {
    for (const { cause, summary, rules, consequences } of causes) {
      const row = rows.get(cause);
      rows.set(cause, {
        cause,
        summary,
        rules: [...new Set([...(row?.rules ?? []), ...rules])],
        consequences: [...new Set([...(row?.consequences ?? []), ...consequences])],
        runs: [...(row?.runs ?? []), id],
      });
    }
  }
  return [...rows.values()].sort((a, b) => b.runs.length - a.runs.length);
}

export function tableOf(
  experiment: Experiment,
  judged: Judged[],
  control: Judgement,
  { isolate = false, packs = [] }: { isolate?: boolean; packs?: string[] } = {},
): Table {
  const { title, note, level, baseline, k, kit } = experiment;
  const runs = judged.map((judge) => rowOf(judge, experiment));
  const { verdict, reason, causes, suite } = control;
  return {
    formatVersion: 1,
    title,
    note: note ?? null,
    judgedAt: new Date().toISOString(),
    level,
    isolated: isolate,
    privatePacks: packs.length,
    baseline: baseline ?? null,
    k,
    costsAreEstimates: true,
    control: { verdict, reason, causes, seed: suite?.seed ?? null, report: reportOf(control, CONTROL_NAME) },
    conflict: kit?.conflict ?? null,
    groups: groupsOf(runs, k, baseline),
    causes: causesOf(runs),
    runs,
  };
}
