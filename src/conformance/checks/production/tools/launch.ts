// Starts and ends the candidates that a check has to itself.
import type { Data } from '../../../data';
import type { Cause } from '../../../defects';
import { demand, type Probe } from '../../../probe';
import type { Candidate, Command } from '../../../stage/candidate';
import type { Exchange } from '../../../stage/exchange';
import type { Draft } from '../../../stage/request';
import { warmUp } from '../../../steps/recovery';
import { sendAndAct } from './ask';
import { mainProcess } from './processes';

interface Start {
  settings?: NodeJS.ProcessEnv;
  command?: Partial<Command>;
  /** What it shows if the service does not come up. */
  cause?: Cause;
  /** Sends no request but `GET /health`. */
  cold?: boolean;
  limitMs?: number;
}

const LOG_TAIL = 600;

/** One process of a run starts at a time, since starting takes the CPU that other checks' time limits need. */
export function tryStart({ stage }: Probe, how: Start): Promise<{ candidate: Candidate; whyNot?: string }> {
  const { settings, command, limitMs = stage.setup.startTimeoutMs } = how;
  return stage.setup.oneStartAtATime(async () => {
    stage.signal.throwIfAborted();
    const candidate = stage.launch(settings, command);
    return { candidate, whyNot: await candidate.whyNotHealthy(limitMs, stage.signal) };
  });
}

export async function start(probe: Probe, how: Start = {}): Promise<Candidate> {
  const { candidate, whyNot } = await tryStart(probe, how);
  demand(probe, whyNot === undefined, how.cause ?? 'will-not-start', {
    expected: 'a start, and 200 to GET /health',
    found: `${whyNot ?? ''} ${candidate.log.text(LOG_TAIL)}`.trim(),
  });
  probe.note('bff', `process ${probe.stage.candidates.length} has started`);
  if (!how.cold) await warmUp(probe.stage);
  return candidate;
}

/** `kill -9`. With `pids` listed beforehand, the service has no time to catch up on anything. */
export async function kill(probe: Probe, candidate: Candidate, pids?: number[]): Promise<void> {
  candidate.tree?.signal('SIGKILL', pids);
  candidate.tree?.signal('SIGKILL');
  probe.note('bff', `process ${probe.stage.candidates.indexOf(candidate) + 1} is killed`);
  await candidate.stop();
}

/** Kills the service as soon as the call of a creation has arrived. */
export function killDuring(probe: Probe, candidate: Candidate, draft: Draft, data: Data): Promise<Exchange> {
  return sendAndAct(probe, draft, { data, candidate }, () => kill(probe, candidate));
}

/** The service's own process, to signal or to measure. */
export function pidOf(probe: Probe, candidate: Candidate): number {
  return mainProcess(candidate) ?? cannotRun(probe, 'No process of the command listens on its port.');
}

/** Ends a check that cannot be made here. It counts as not run, never as passed. */
export function cannotRun({ stage }: Probe, reason: string): never {
  stage.halt(reason);
  throw new Error(reason);
}
