// Runs one stage's checks: side by side where they can be, in an order drawn from the seed.
import type { Check } from '../check';
import { MAX_PAUSE_MS } from '../oracle/judge-monitor';
import { Random } from '../random';
import { nowMs, pause } from '../stage/clock';
import { inParallel, Semaphore } from '../stage/semaphore';
import type { Stage } from '../stage/stage';
import { Trial } from './trial';

export interface Ledger {
  /** The trial that counts, by the check's id. */
  trials: Map<string, Trial>;
  bail: boolean;
  onDone: () => void;
}

export const BAILED = 'The run ended at its first failure (--bail).';
const QUICK_AT_ONCE = 3;
/** Checks that wait are bounded by the requests held at once. This bounds the monitors left to retry. */
const WAITING_AT_ONCE = 24;
const SHORT_WATCH_MS = 200;

function urgency({ waits, searches }: Check): number {
  return waits === 'long' ? 2 : Number(searches === true);
}

async function runLanes(checks: Check[], run: (check: Check) => Promise<void>): Promise<void> {
  const shared = checks
    .filter(({ lane = 'shared' }) => lane === 'shared')
    .sort((a, b) => urgency(b) - urgency(a));
  const [searching, others] = [shared.filter((one) => one.searches), shared.filter((one) => !one.searches)];
  const quick = (list: Check[]): Promise<void> =>
    inParallel(
      list.filter(({ waits }) => !waits),
      QUICK_AT_ONCE,
      run,
    );
  const waiting = (list: Check[]): Promise<void> =>
    inParallel(
      list.filter(({ waits }) => waits),
      WAITING_AT_ONCE,
      run,
    );

  const searchesThenKafka = async (): Promise<void> => {
    await Promise.all([quick(searching), waiting(searching)]);
    await inParallel(
      checks.filter(({ lane }) => lane === 'kafka'),
      1,
      run,
    );
  };
  await Promise.all([searchesThenKafka(), quick(others), waiting(others)]);
}

/** Until when a monitor that has ended could still be caught making one more attempt. */
function watchEndMs(trials: Trial[], stage: Stage): number {
  const withMonitors = trials.filter(({ probe }) => probe.exchanges.some(({ monitor }) => monitor?.ending));
  const endsMs = withMonitors.map(({ endedAtMs }) => endedAtMs + MAX_PAUSE_MS + stage.limits.slackMs);
  return Math.max(0, ...endsMs);
}

export async function runChecks(stage: Stage, checks: Check[], ledger: Ledger): Promise<void> {
  const order = new Random(stage.setup.seed, 'order').shuffled(checks);
  const trials = (): Trial[] => order.flatMap(({ id }) => ledger.trials.get(id) ?? []);
  const confirmed = new Set<string>();
  const run = async (check: Check, isSecond = false): Promise<void> => {
    const trial = new Trial(check, stage, isSecond);
    await trial.run();
    const firm = ledger.trials.get(check.id)?.probe.findings.filter(({ timing }) => !timing) ?? [];
    for (const finding of firm) trial.probe.fail(finding, finding);
    ledger.trials.set(check.id, trial);
    if (isSecond) for (const { cause } of trial.probe.findings) confirmed.add(cause);
    else if (!trial.notRun) ledger.onDone();
    if (ledger.bail && trial.probe.findings.length > 0 && !trial.isDoubtful) stage.halt(BAILED);
  };

  // A finding that a busy machine or a small pool could explain must show again with nothing else going on.
  // One that does confirms the rest of its cause, so a wrong service does not make the run much longer.
  const settleDoubts = async (): Promise<void> => {
    stage.held = new Semaphore(1);
    for (const { check, probe } of trials().filter(({ isDoubtful }) => isDoubtful)) {
      const doubts = probe.findings.filter(({ timing }) => timing);
      if (!doubts.every(({ cause }) => confirmed.has(cause))) await run(check, true);
    }
  };

  await runLanes(order, run);
  const watchUntilMs = watchEndMs(trials(), stage);
  await inParallel(
    order.filter(({ lane }) => lane === 'alone'),
    1,
    run,
  );
  await settleDoubts();

  if (!stage.signal.aborted)
    await pause(Math.max(SHORT_WATCH_MS, watchUntilMs - nowMs()), stage.signal).catch(() => undefined);
  // Even after --bail, records that came late tell an early answer from a missing record.
  for (const trial of trials()) await trial.lookAgain();
}
