import { constants } from 'node:os';
import { plan } from '../conformance/run-conformance';
import { readExperiment } from './experiment/read-experiment';
import { judgeExperiment, type JudgeOptions } from './judge-experiment';
import { consoleSummary, planOf, progressLines } from './reports/console';

export type JudgeArguments = Omit<JudgeOptions, 'signal' | 'onProgress' | 'runSuite'> & { check?: boolean };

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** The command: judges an experiment file, tells the terminal, and gives the exit code. */
export async function judge(file: string, { check, ...options }: JudgeArguments): Promise<number> {
  const experiment = readExperiment(file);
  // A mistake in a pack is the evaluator's too, and must not pass for a failed control.
  plan({ level: experiment.level, packs: options.packs });
  if (check) {
    console.log(planOf(experiment));
    return 0;
  }

  const stopping = new AbortController();
  const stop = (signal: NodeJS.Signals): void => stopping.abort(128 + constants.signals[signal]);
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  const line = progressLines(experiment.runs.length);
  try {
    const table = await judgeExperiment(experiment, {
      ...options,
      signal: stopping.signal,
      onProgress: (progress) => console.log(line(progress)),
    });
    console.log(consoleSummary(table, options.out));
    const hasGaps = table.runs.some(({ verdict }) => verdict === 'harness-error');
    return hasGaps || table.control.verdict !== 'accepted' ? 1 : 0;
  } catch (error) {
    if (!stopping.signal.aborted) throw error;
    console.error('Interrupted. The verdicts so far are saved: the same command, without --fresh, resumes.');
    return stopping.signal.reason as number;
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
  }
}
