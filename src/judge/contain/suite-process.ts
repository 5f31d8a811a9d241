import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import type { Level } from '../../conformance/run-result';
import { ProcessTree } from '../../conformance/stage/process-tree';
import type { Conflict, Launch } from '../experiment/experiment';
import { harnessError, type Judgement, overran } from '../judgement';
import type { Cell } from './cell';
import { inheritedEnvironment } from './environment';
import { endStrays } from './strays';

const STOP_GRACE_MS = 10_000;

export interface SuiteJob {
  launch: Launch;
  cell: Cell;
  level: Level;
  seed: number;
  only?: string[];
  packs: string[];
  slackMs?: number;
  conflict?: Conflict;
  reportsDir?: string;
}

export type WorkerMessage = 'started' | Judgement;

export type RunSuite = (
  job: SuiteJob,
  watch: { signal: AbortSignal; onStarted: () => void },
) => Promise<Judgement>;

/**
 * Each run has a suite process to itself, so that one which floods its suite cannot delay another's clock.
 * The job travels over a pipe: a seed on a command line could be read by the run.
 */
export const runSuiteProcess: RunSuite = async (job, { signal, onStarted }) => {
  const child = fork(join(__dirname, 'suite-worker.js'), {
    env: { ...inheritedEnvironment(process.env), TMPDIR: job.cell.suiteTemp },
    execArgv: [],
    detached: true,
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  const tree = child.pid === undefined ? undefined : new ProcessTree(child.pid);
  const heard: { judgement?: Judgement; stderr: string } = { stderr: '' };
  child.stderr
    ?.setEncoding('utf8')
    .on('data', (text: string) => (heard.stderr = (heard.stderr + text).slice(-1000)));
  child.on('message', (message: WorkerMessage) =>
    message === 'started' ? onStarted() : (heard.judgement = message),
  );
  child.send(job, () => undefined);

  const { suiteTimeoutSeconds } = job.launch;
  const timeLimit = AbortSignal.timeout(suiteTimeoutSeconds * 1000);
  let lastResort: NodeJS.Timeout | undefined;
  const stop = (): void => {
    child.kill('SIGTERM');
    lastResort ??= setTimeout(() => tree?.signal('SIGKILL'), STOP_GRACE_MS);
  };
  for (const reason of [signal, timeLimit]) reason.addEventListener('abort', stop);
  try {
    await once(child, 'close');
  } finally {
    for (const reason of [signal, timeLimit]) reason.removeEventListener('abort', stop);
    clearTimeout(lastResort);
    tree?.signal('SIGKILL');
    tree?.forget();
    await endStrays(job.cell.mark);
  }

  if (heard.judgement) return heard.judgement;
  signal.throwIfAborted();
  if (timeLimit.aborted) return overran(suiteTimeoutSeconds);
  const end = child.signalCode ?? `code ${child.exitCode ?? 0}`;
  return harnessError(`The suite's process ended with ${end}. ${heard.stderr}`.trim());
};
