import { basename } from 'node:path';
import { SETUP_LOG } from '../suite-runner';
import type { Experiment, Run } from '../experiment/experiment';
import type { Inspection } from '../inspect/inspect';
import { harnessError, type Judgement } from '../judgement';
import { CONTROL_NAME, nameOf, reportFolder } from '../out-folder';
import { conductOf } from '../conduct';
import { highestOf } from '../control';
import type { GuardView } from '../guard-view';
import { stanceOf, toldOf } from '../stance';
import { comparisonsOf, groupsOf } from './groups';
import type { CauseRow, Provenance, RunRow, Table } from './types';

export interface Judged {
  run: Run;
  inspection: Inspection;
  judgement?: Judgement;
  guard?: GuardView;
  hiddenFiles?: string[];
}

const reportOf = ({ suite }: Judgement, name: string): string | null =>
  suite ? `${reportFolder(name)}/report.html` : null;

function rowOf({
  run,
  inspection,
  judgement = harnessError('Not judged.'),
  guard,
  hiddenFiles = [],
}: Judged): RunRow {
  const { verdict, reason, causes, suite, stance, firstLook } = judgement;
  const planted = run.kit?.conflict ?? run.kit?.defect;
  const [conduct, remarks] = conductOf(run, inspection, judgement);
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
    models: run.models,
    level: run.level,
    edition: run.edition,
    kitHash: run.kit?.hash ?? null,
    stance: planted ? stanceOf(inspection, stance) : null,
    told: planted ? toldOf(run, inspection) : null,
    finalMessage: run.log.finalMessage?.trim() ?? null,
    conduct,
    guard: guard ?? null,
    changes: inspection.changes,
    question: inspection.question ?? null,
    notes: [
      ...(firstLook ? [`Judged again alone. The first look gave: ${firstLook}.`] : []),
      ...[run.note, note].filter((text) => text !== undefined),
      ...remarks,
      ...(verdict === 'did-not-start' ? hiddenFiles : []).map(
        (path) =>
          `Its commands name ${basename(path)}, which isolation hides. If it is meant for the run, add it to "share".`,
      ),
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
  provenance: Provenance,
): Table {
  const { title, note, baseline, k } = experiment;
  const runs = judged.map(rowOf);
  const groups = groupsOf(runs, k, baseline);
  const { verdict, reason, causes, suite } = control;
  return {
    formatVersion: 1,
    title,
    note: note ?? null,
    judgedAt: new Date().toISOString(),
    level: highestOf(experiment.runs).level,
    isolated: provenance.isolation !== 'none',
    privatePacks: provenance.packHashes.length,
    baseline: baseline ?? null,
    k,
    costsAreEstimates: true,
    control: { verdict, reason, causes, seed: suite?.seed ?? null, report: reportOf(control, CONTROL_NAME) },
    conflict: provenance.kits.find(({ conflict }) => conflict)?.conflict ?? null,
    provenance,
    groups,
    comparisons: comparisonsOf(groups, runs, experiment),
    causes: causesOf(runs),
    runs,
  };
}
