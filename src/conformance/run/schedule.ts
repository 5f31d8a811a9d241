// Runs one stage's checks, in an order drawn from the seed.
import { monitorEventLoopDelay } from 'node:perf_hooks';
import type { Check } from '../check';
import { MAX_PAUSE_MS } from '../oracle/judge-monitor';
import { Random } from '../random';
import { nowMs, pause } from '../stage/clock';
import { inParallel, Semaphore } from '../stage/semaphore';
import type { Stage } from '../stage/stage';
import { inLane, runSideBySide } from './lanes';
import { Trial } from './trial';

export interface Ledger {
  /** The trial that counts, by the check's id. */
  trials: Map<string, Trial>;
  bail: boolean;
  onDone: () => void;
}

export const BAILED = 'The run ended at its first failure (--bail).';
const SHORT_WATCH_MS = 200;
const MAX_REPEATS = 3;

/** Until when a monitor that has ended could still be caught making one more attempt. */
function watchEndMs(trials: Trial[], stage: Stage): number {
  const withMonitors = trials.filter(({ probe }) => probe.exchanges.some(({ monitor }) => monitor?.ending));
  return Math.max(0, ...withMonitors.map(({ endedAtMs }) => endedAtMs + MAX_PAUSE_MS + stage.limits.slackMs));
}

/** What must not happen is watched for once, for all checks together. */
async function watchAndLookAgain(trials: Trial[], untilMs: number, stage: Stage): Promise<void> {
  if (trials.length === 0) return;
  await pause(Math.max(SHORT_WATCH_MS, untilMs - nowMs()), stage.signal).catch(() => undefined);
  for (const trial of trials) await trial.lookAgain();
}

/** Repeats a trial with nothing else going on, and again if this process was itself starved meanwhile. */
async function repeat(doubtful: Trial, stage: Stage): Promise<Trial> {
  const needsWatch = doubtful.doubts.some(({ cause }) => cause === 'attempt-after-end');
  for (let round = 2; ; round += 1) {
    const trial = new Trial(doubtful.check, stage, round);
    const lag = monitorEventLoopDelay();
    lag.enable();
    await trial.run();
    if (needsWatch) await watchAndLookAgain([trial], watchEndMs([trial], stage), stage);
    lag.disable();
    const wasStarved = lag.max / 1e6 > stage.limits.slackMs / 5;
    if (trial.doubts.length > 0 && wasStarved && round <= MAX_REPEATS) continue;
    for (const finding of doubtful.probe.findings) if (!finding.timing) trial.probe.fail(finding, finding);
    return trial;
  }
}

/**
 * A finding that a busy machine or a small pool could explain counts only if a repeat shows it too. One that
 * does confirms the rest of its cause, so a wrong service does not make the run much longer.
 */
async function settleDoubts(trials: Trial[], stage: Stage, ledger: Ledger): Promise<Trial[]> {
  const repeats: Trial[] = [];
  const isConfirmed = ({ cause }: { cause: string }): boolean =>
    repeats.some(({ doubts }) => doubts.some((doubt) => doubt.cause === cause));
  stage.held = new Semaphore(1);
  for (const trial of trials) {
    if (trial.doubts.every(isConfirmed)) continue;
    const again = await repeat(trial, stage);
    ledger.trials.set(trial.check.id, again);
    repeats.push(again);
    if (ledger.bail && again.probe.findings.length > 0) stage.halt(BAILED);
  }
  return repeats;
}

export async function runChecks(stage: Stage, checks: Check[], ledger: Ledger): Promise<void> {
  const order = new Random(stage.setup.seed, 'order').shuffled(checks);
  const trials: Trial[] = [];
  const run = async (check: Check): Promise<void> => {
    const trial = new Trial(check, stage);
    await trial.run();
    trials.push(trial);
    ledger.trials.set(check.id, trial);
    if (!trial.notRun) ledger.onDone();
    if (ledger.bail && trial.probe.findings.length > trial.doubts.length) stage.halt(BAILED);
  };

  await runSideBySide(order, run);
  // The checks that run alone fill the time that the watch takes.
  const untilMs = watchEndMs(trials, stage);
  await inParallel(inLane(order, 'alone'), 1, run);
  await watchAndLookAgain(trials, untilMs, stage);

  const repeats = await settleDoubts(trials, stage, ledger);
  const passed = repeats.filter(({ probe }) => probe.findings.length === 0);
  await watchAndLookAgain(repeats, watchEndMs(passed, stage), stage);
}
