// Runs one stage's checks, in an order drawn from the seed.
import { monitorEventLoopDelay } from 'node:perf_hooks';
import pLimit from 'p-limit';
import type { Check } from '../check';
import { MAX_PAUSE_MS } from '../oracle/judge-monitor';
import { Random } from '../random';
import { nowMs, pause } from '../stage/clock';
import type { Stage } from '../stage/stage';
import { CheckRun } from './check-run';
import { dialectFor, narrow } from './narrow';
import { runSideBySide, withExclusive } from './side-by-side';

export interface RunState {
  /** The run that counts, by the check's id. */
  runs: Map<string, CheckRun>;
  bail: boolean;
  onDone: () => void;
}

export const BAILED = 'The run ended at its first failure (--bail).';
const TOO_BUSY = 'The machine is too busy to judge this check: the suite itself stood still. Raise --slack.';
const SHORT_WATCH_MS = 200;
const MAX_REPEATS = 5;

/** Until when a monitor that has ended could still be caught making one more attempt. */
function watchEndMs(runs: CheckRun[], stage: Stage): number {
  const withMonitors = runs.filter(({ probe }) => probe.exchanges.some(({ monitor }) => monitor?.finalView));
  return Math.max(0, ...withMonitors.map(({ endedAtMs }) => endedAtMs + MAX_PAUSE_MS + stage.limits.slackMs));
}

/** What must not happen is watched for once, for all checks together. */
async function watchAndLookAgain(runs: CheckRun[], untilMs: number, stage: Stage): Promise<void> {
  if (runs.length === 0) return;
  await pause(Math.max(SHORT_WATCH_MS, untilMs - nowMs()), stage.signal).catch(() => undefined);
  for (const checkRun of runs) await checkRun.lookAgain();
}

/** Repeats a run with nothing else going on, and again if this process was itself starved meanwhile. */
async function repeat(first: CheckRun, stage: Stage): Promise<CheckRun> {
  const needsWatch = first.transients.some(({ cause }) => cause === 'attempt-after-end');
  for (let round = 2; ; round += 1) {
    const lag = monitorEventLoopDelay();
    lag.enable();
    const startMs = nowMs();
    const checkRun = await first.again(first.probe.dialect);
    checkRun.needsDialect = first.needsDialect;
    if (needsWatch) await watchAndLookAgain([checkRun], watchEndMs([checkRun], stage), stage);
    lag.disable();
    const wasStarved = lag.max / 1e6 > stage.limits.slackMs / 5;
    if (checkRun.transients.length > 0 && wasStarved && round <= MAX_REPEATS) continue;
    if (checkRun.transients.length > 0 && stage.stalls.since(startMs)) checkRun.error ??= TOO_BUSY;
    checkRun.probe.keep(first.firmFindings);
    return checkRun;
  }
}

/**
 * A finding that a busy machine or a small pool could explain counts only if a repeat shows it too. One that
 * does confirms the rest of its cause, so a wrong service does not make the run much longer.
 */
async function repeatTransients(runs: CheckRun[], stage: Stage, state: RunState): Promise<CheckRun[]> {
  const repeats: CheckRun[] = [];
  const isConfirmed = ({ cause }: { cause: string }): boolean =>
    repeats.some(({ transients }) => transients.some((one) => one.cause === cause));
  stage.held = pLimit(1);
  for (const checkRun of runs) {
    if (checkRun.transients.every(isConfirmed)) continue;
    const again = await repeat(checkRun, stage);
    state.runs.set(checkRun.check.id, again);
    repeats.push(again);
    if (state.bail && again.probe.findings.length > 0) stage.halt(BAILED);
  }
  return repeats;
}

export async function runChecks(stage: Stage, checks: Check[], state: RunState): Promise<void> {
  const order = new Random(stage.setup.seed, 'order').shuffled(checks);
  const runs: CheckRun[] = [];
  const run = async (check: Check): Promise<void> => {
    const checkRun = await narrow(await CheckRun.of(check, stage, dialectFor(check, stage)));
    runs.push(checkRun);
    state.runs.set(check.id, checkRun);
    if (!checkRun.notRun) state.onDone();
    if (state.bail && checkRun.firmFindings.length > 0) stage.halt(BAILED);
  };

  await runSideBySide(order, run);
  // The checks that run alone fill the time that the watch takes.
  const untilMs = watchEndMs(runs, stage);
  for (const check of withExclusive(order, 'all')) await run(check);
  await watchAndLookAgain(runs, untilMs, stage);

  const repeats = await repeatTransients(runs, stage, state);
  const passed = repeats.filter(({ probe }) => probe.findings.length === 0);
  await watchAndLookAgain(repeats, watchEndMs(passed, stage), stage);
}
