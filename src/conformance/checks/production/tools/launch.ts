// Starts and ends the candidates that a check has to itself.
import type { Data } from '../../../data';
import type { Cause } from '../../../defects';
import { demand, type Probe } from '../../../probe';
import type { Candidate, Command } from '../../../stage/candidate';
import type { Exchange } from '../../../stage/exchange';
import type { Draft } from '../../../stage/request';
import { Semaphore } from '../../../stage/semaphore';
import type { Setup } from '../../../stage/stage';
import { warmUp } from '../../../steps/recovery';
import { allOf, PATIENT } from './ask';

export interface Start {
  settings?: NodeJS.ProcessEnv;
  command?: Partial<Command>;
  /** What it shows if the service does not come up. */
  cause?: Cause;
  /** Sends no request but `GET /health`. */
  cold?: boolean;
  limitMs?: number;
}

const LOG_TAIL = 600;
const gates = new WeakMap<Setup, Semaphore>();

/** One process of a run starts at a time, since starting takes the CPU that other checks' time limits need. */
export async function tryStart(
  { stage }: Probe,
  { settings, command, limitMs = stage.setup.startTimeoutMs }: Start,
): Promise<{ candidate: Candidate; whyNot?: string }> {
  const gate = gates.get(stage.setup) ?? new Semaphore(1);
  gates.set(stage.setup, gate);
  const leave = await gate.enter();
  try {
    stage.signal.throwIfAborted();
    const candidate = stage.launch(settings, command);
    return { candidate, whyNot: await candidate.whyNotHealthy(limitMs, stage.signal) };
  } finally {
    leave();
  }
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

/** Sends a creation that the Order API keeps waiting, and kills the service as soon as its call has arrived. */
export async function killDuring(
  probe: Probe,
  candidate: Candidate,
  draft: Draft,
  data: Data,
): Promise<Exchange> {
  const sending = probe.sendUnjudged(draft, { ...PATIENT, data, candidate });
  const sent = probe.exchanges.at(-1);
  const killing = probe
    .within(PATIENT.timeoutMs, () => sent?.calls.length !== 0)
    .then(() => kill(probe, candidate));
  await allOf<unknown>([sending, killing]);
  return sending;
}

/** Ends a check that cannot be made here. It counts as not run, never as passed. */
export function cannotRun({ stage }: Probe, reason: string): never {
  stage.halt(reason);
  throw new Error(reason);
}
