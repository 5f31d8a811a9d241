// The process in which one run meets the suite. It is given one job, and answers with one judgement.
import { writeReports } from '../../conformance/reports/write-reports';
import { runConformance } from '../../conformance/run-conformance';
import { messageOf } from '../files';
import { harnessError, type Judgement, judgeResult } from '../judgement';
import { wrapperOf } from './cell';
import { endStrays } from './strays';
import type { SuiteJob, WorkerMessage } from './suite-process';

const stopping = new AbortController();
const stop = (): void => stopping.abort();

function tell(message: WorkerMessage): Promise<unknown> {
  return new Promise((resolve) => process.send?.(message, resolve));
}

async function examine({ launch, cell, conflict, reportsDir, ...options }: SuiteJob): Promise<Judgement> {
  const result = await runConformance({
    ...options,
    cmd: launch.cmd,
    cwd: cell.cwd,
    env: cell.env,
    wrapper: ({ dataDir }) => wrapperOf(cell, [dataDir]),
    startTimeoutMs: launch.startTimeoutSeconds * 1000,
    signal: stopping.signal,
    onProgress: (done) => void (done === 1 && tell('started')),
  });
  // No daemon may outlive the checks and meddle with the report.
  await endStrays(cell.mark);
  if (reportsDir !== undefined && !stopping.signal.aborted) await writeReports(result, reportsDir);
  return judgeResult(result, conflict);
}

async function work(job: SuiteJob): Promise<void> {
  const judgement = await examine(job).catch((error: unknown) => harnessError(messageOf(error)));
  if (!stopping.signal.aborted) await tell(judgement);
  process.exit(0);
}

// `disconnect`: the judge itself was killed.
process.on('SIGTERM', stop).on('disconnect', stop);
process.once('message', (job: SuiteJob) => void work(job));
