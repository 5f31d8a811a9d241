import { constants } from 'node:os';
import { refuseBadChecks } from './chosen-checks';
import { highestOf } from './control';
import type { Experiment } from './experiment/experiment';
import { readExperiment } from './experiment/read-experiment';
import { judgeExperiment, type JudgeOptions } from './judge-experiment';
import { consoleSummary, planOf, progressLines } from './reports/console';

export type JudgeArguments = Omit<JudgeOptions, 'signal' | 'onProgress' | 'runSuite'> & { check?: boolean };

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Gives the work's exit code, or that of the signal that interrupted it. */
export async function untilInterrupted(work: (signal: AbortSignal) => Promise<number>): Promise<number> {
  const stopping = new AbortController();
  const stop = (signal: NodeJS.Signals): void => stopping.abort(128 + constants.signals[signal]);
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  try {
    return await work(stopping.signal);
  } catch (error) {
    if (!stopping.signal.aborted) throw error;
    console.error('Interrupted. The results so far are saved: the same command, without --fresh, resumes.');
    return stopping.signal.reason as number;
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
  }
}

/** Judges, tells the terminal, and gives the exit code. */
export async function judgeAloud(
  experiment: Experiment,
  options: JudgeArguments,
  signal: AbortSignal,
): Promise<number> {
  const line = progressLines(experiment.runs.length);
  const table = await judgeExperiment(experiment, {
    ...options,
    signal,
    onProgress: (progress) => console.log(line(progress)),
  });
  console.log(consoleSummary(table, options.out));
  const hasGaps = table.runs.some(({ verdict }) => verdict === 'harness-error');
  return hasGaps || table.control.verdict !== 'accepted' ? 1 : 0;
}

/** What `product-bff judge` does. */
export async function judge(file: string, options: JudgeArguments): Promise<number> {
  const experiment = readExperiment(file);
  refuseBadChecks({ ...highestOf(experiment.runs), packs: options.packs, only: options.only });
  if (!options.check) return untilInterrupted((signal) => judgeAloud(experiment, options, signal));
  console.log(planOf(experiment));
  return 0;
}
