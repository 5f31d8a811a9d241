import { setMaxListeners } from 'node:events';
import { availableParallelism, totalmem } from 'node:os';
import { join, resolve } from 'node:path';
import { type RunSuite, runSuiteProcess } from './contain/suite-process';
import { runControl, savedControl } from './control';
import { SuiteRunner } from './suite-runner';
import type { Experiment } from './experiment/experiment';
import { digestOf } from './files';
import { PACKAGE_ROOT } from '../kit/files';
import { fingerprint } from './inspect/fingerprint';
import { harnessError, type Judgement } from './judgement';
import { CONFLICT, CONFLICT_PACK } from '../kit/conflict';
import { OutFolder } from './out-folder';
import { writeTable } from './reports/write-table';
import { schedule } from './schedule';
import { tableOf } from './table/table';
import type { Table } from './table/types';
import { type JudgeContext, RunJudge } from './run-judge';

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

async function judgeRuns(context: JudgeContext, options: JudgeOptions): Promise<Table> {
  const { jobs = defaultJobs(), onProgress } = options;
  const judges = context.experiment.runs.map((run) => new RunJudge(run, context));
  const tell = ({ run: { id }, judgement, settled, resumed }: RunJudge): void =>
    onProgress?.(
      judgement && settled ? { step: 'settled', id, judgement, resumed } : { step: 'second-look-due', id },
    );
  const unsettled = (): RunJudge[] => judges.filter(({ settled }) => !settled);

  let control = unsettled().length === 0 && !context.fresh ? savedControl(context) : undefined;
  if (!control) {
    onProgress?.({ step: 'control' });
    control = await runControl(context);
  }
  onProgress?.({ step: 'control-ended', control });
  if (control.verdict !== 'accepted') {
    for (const judge of unsettled()) {
      judge.judgement = harnessError('Not judged, because the control failed.');
      Object.assign(judge, { settled: true, resumed: false });
    }
  }
  judges.filter(({ settled }) => settled).forEach(tell);

  const waiting = judges.filter(({ judgement }) => !judgement);
  await schedule(waiting, jobs, async (judge) => {
    await judge.judge(jobs === 1 || waiting.length === 1);
    tell(judge);
  });
  for (const judge of unsettled()) {
    await judge.confirm();
    tell(judge);
  }
  return tableOf(context.experiment, judges, control, options);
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
  let runner: SuiteRunner | undefined;
  try {
    runner = new SuiteRunner(experiment, out, { packs, slackMs, isolate, signal, runSuite });
    out.clearTable();
    const table = await judgeRuns({ experiment, out, runner, standard, kitDigest, fresh }, options);
    await writeTable(table, out.dir);
    return table;
  } finally {
    runner?.close();
    out.close();
  }
}
