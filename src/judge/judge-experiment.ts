import { randomInt } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { realpathSync } from 'node:fs';
import { availableParallelism, totalmem } from 'node:os';
import { resolve } from 'node:path';
import { eachAtOnce } from '../support/each-at-once';
import { kindOf } from '../support/files';
import { fieldsOf } from '../support/values';
import { findBubblewrap } from './contain/isolation';
import { type RunSuite, runSuiteProcess } from './contain/suite-process';
import { highestOf, runControl, savedControl } from './control';
import type { Experiment } from './experiment/experiment';
import { digestOf } from './inspect/fingerprint';
import { harnessError, type Judgement } from './judgement';
import { OutFolder } from './out-folder';
import { writeTable } from './reports/write-table';
import { type JudgeContext, RunJudge } from './run-judge';
import { SuiteRunner } from './suite-runner';
import { provenanceOf } from './table/provenance';
import { tableOf } from './table/table';
import type { Table } from './table/types';

const SEED_NAME = '_seed';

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
  only?: string[];
  /** By default, true. */
  isolate?: boolean;
  /** By default, that of the judging that is resumed, or a new one. */
  seed?: number;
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

async function judgeRuns(
  judges: RunJudge[],
  context: JudgeContext,
  options: JudgeOptions,
): Promise<Judgement> {
  const { jobs = defaultJobs(), onProgress } = options;
  const demands = highestOf(judges.map(({ run }) => run));
  const tell = ({ run: { id }, judgement, settled, resumed }: RunJudge): void =>
    onProgress?.(
      judgement && settled ? { step: 'settled', id, judgement, resumed } : { step: 'second-look-due', id },
    );
  const unsettled = (): RunJudge[] => judges.filter(({ settled }) => !settled);

  let control = unsettled().length === 0 && !context.fresh ? savedControl(context, demands) : undefined;
  if (!control) {
    onProgress?.({ step: 'control' });
    control = await runControl(context, demands);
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
  await eachAtOnce(waiting, jobs, async (judge) => {
    await judge.judge(jobs === 1 || waiting.length === 1);
    tell(judge);
  });
  for (const judge of unsettled()) {
    await judge.confirm();
    tell(judge);
  }
  return control;
}

/** Judges every run and writes the table. If `signal` aborts, it throws, and the same call later resumes. */
export async function judgeExperiment(experiment: Experiment, options: JudgeOptions): Promise<Table> {
  const { slackMs, only, isolate = true, fresh = false, runSuite = runSuiteProcess } = options;
  const { signal = new AbortController().signal } = options;
  // Every run under way listens to it.
  setMaxListeners(0, signal);
  const bubblewrap = isolate ? findBubblewrap() : undefined;
  const packs = [...new Set(options.packs?.map((pack) => resolve(pack)))];
  const real = (path: string): string => (kindOf(path) === 'missing' ? path : realpathSync(path));
  const inputs = experiment.runs.flatMap(({ launch, kit }) => [launch.dir, ...(kit ? [real(kit.dir)] : [])]);

  const out = new OutFolder(options.out, inputs);
  try {
    const earlier = fresh ? undefined : fieldsOf(out.load(SEED_NAME)).seed;
    const seed = options.seed ?? (typeof earlier === 'number' ? earlier : randomInt(1, 2 ** 48));
    out.save(SEED_NAME, { seed });
    out.clearTable();
    const privatePaths = [...new Set([...experiment.privatePaths, out.dir, ...packs].map(real))];
    const provenance = provenanceOf(experiment, { seed, packs, slackMs, only, isolate });
    const standard = digestOf([provenance.suiteHash, provenance.packHashes, seed, slackMs, only, isolate]);
    const runner = new SuiteRunner(out, { bubblewrap, privatePaths, packs, only, slackMs, signal, runSuite });
    const context = { out, runner, privatePaths, seed, standard, fresh, isolate };
    const judges = experiment.runs.map((run) => new RunJudge(run, context));
    const table = tableOf(experiment, judges, await judgeRuns(judges, context, options), provenance);
    await writeTable(table, out.dir);
    return table;
  } finally {
    out.close();
  }
}
