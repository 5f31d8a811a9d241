import { setMaxListeners } from 'node:events';
import { availableParallelism, totalmem } from 'node:os';
import { join, resolve } from 'node:path';
import { type RunSuite, runSuiteProcess } from './contain/suite-process';
import { runControl, savedControl } from './control';
import { Examiner } from './examiner';
import type { Experiment } from './experiment/experiment';
import { digestOf, PACKAGE_ROOT } from './files';
import { fingerprint } from './inspect/fingerprint';
import { harnessError, type Judgement } from './judgement';
import { CONFLICT, CONFLICT_PACK } from '../kit/conflict';
import { OutFolder } from './out-folder';
import { writeTable } from './reports/write-table';
import { schedule } from './schedule';
import { tableOf } from './table/table';
import type { Table } from './table/types';
import { type Court, Trial } from './trial';

export type Progress =
  | { step: 'control' }
  | { step: 'control-ended'; control: Judgement }
  | { step: 'second-look-due'; id: string }
  | { step: 'settled'; id: string; judgement: Judgement; resumed: boolean };

export interface JudgeOptions {
  out: string;
  jobs?: number;
  packs?: string[];
  slackMs?: number;
  isolate?: boolean;
  /** Judge again what an earlier judging into `out` has settled. */
  fresh?: boolean;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  runSuite?: RunSuite;
}

/** A run mostly waits, so a core carries three. Each is allowed 768 MiB. */
function defaultJobs(): number {
  return Math.max(1, Math.min(3 * availableParallelism(), Math.floor(totalmem() / (768 * 2 ** 20)), 12));
}

async function judgeTrials(court: Court, options: JudgeOptions): Promise<Table> {
  const { jobs = defaultJobs(), onProgress } = options;
  const trials = court.experiment.runs.map((run) => new Trial(run, court));
  const tell = ({ run: { id }, judgement, settled, resumed }: Trial): void =>
    onProgress?.(
      judgement && settled ? { step: 'settled', id, judgement, resumed } : { step: 'second-look-due', id },
    );
  const unsettled = (): Trial[] => trials.filter(({ settled }) => !settled);

  let control = unsettled().length === 0 && !court.fresh ? savedControl(court) : undefined;
  if (!control) {
    onProgress?.({ step: 'control' });
    control = await runControl(court);
  }
  onProgress?.({ step: 'control-ended', control });
  if (control.verdict !== 'accepted') {
    for (const trial of unsettled()) {
      trial.judgement = harnessError('Not judged, because the control failed.');
      Object.assign(trial, { settled: true, resumed: false });
    }
  }
  trials.filter(({ settled }) => settled).forEach(tell);

  const unheard = trials.filter(({ judgement }) => !judgement);
  await schedule(unheard, jobs, async (trial) => {
    await trial.hear(jobs === 1 || unheard.length === 1);
    tell(trial);
  });
  for (const trial of unsettled()) {
    await trial.confirm();
    tell(trial);
  }
  return tableOf(court.experiment, trials, control, options);
}

/** Judges every run and writes the table. If `signal` aborts, it throws, and the same call later resumes. */
export async function judgeExperiment(experiment: Experiment, options: JudgeOptions): Promise<Table> {
  const { slackMs, isolate = false, fresh = false, runSuite = runSuiteProcess } = options;
  const { signal = new AbortController().signal } = options;
  // Every run under way listens to it.
  setMaxListeners(0, signal);
  const { level, kit } = experiment;
  // The built-in checks tolerate both sides of the planted example. This pack takes the brief's.
  const briefSide = kit?.conflict?.checkId === CONFLICT.checkId ? [CONFLICT_PACK] : [];
  const packs = [...new Set([...(options.packs ?? []), ...briefSide].map((pack) => resolve(pack)))];
  const suite = ['spec', 'openapi.yaml', 'asyncapi.yaml', 'dist/conformance', 'dist/sandbox', 'dist/judge'];
  const checks = fingerprint([...suite.map((path) => join(PACKAGE_ROOT, path)), ...packs]);
  const standard = digestOf([checks, level, slackMs, isolate, kit?.conflict]);
  const kitDigest = digestOf([...(kit?.files ?? [])]);

  const out = new OutFolder(options.out, experiment);
  let examiner: Examiner | undefined;
  try {
    examiner = new Examiner(experiment, out, { packs, slackMs, isolate, signal, runSuite });
    out.clearTable();
    const table = await judgeTrials({ experiment, out, examiner, standard, kitDigest, fresh }, options);
    await writeTable(table, out.dir);
    return table;
  } finally {
    examiner?.close();
    out.close();
  }
}
