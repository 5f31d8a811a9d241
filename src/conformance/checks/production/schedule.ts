// Runs the checks that start candidates of their own. Most of their time is spent waiting, so they overlap.
import type { Check } from '../../check';
import type { Ledger } from '../../run/schedule';
import { Trial } from '../../run/trial';
import { inParallel } from '../../stage/semaphore';
import type { Stage } from '../../stage/stage';

/** Opens a stage for the check, does the work on it, and closes it. */
type OnStage = (check: Check, work: (stage: Stage) => Promise<void>) => Promise<void>;

/** Bounds the memory that candidates take together. Their starts take turns anyway. */
const AT_ONCE = 8;
const LAST_ROUND = 3;

export async function runOwnLaunches(checks: Check[], ledger: Ledger, onStage: OnStage): Promise<void> {
  const errors: unknown[] = [];
  const run = (check: Check, round: number): Promise<void> =>
    onStage(check, async (stage) => {
      const trial = new Trial(check, stage, round);
      await trial.run();
      const firm = ledger.trials.get(check.id)?.probe.findings.filter(({ timing }) => !timing) ?? [];
      for (const finding of firm) trial.probe.fail(finding, finding);
      ledger.trials.set(check.id, trial);
      if (round === 1) ledger.onDone();
    }).catch((error: unknown) => void errors.push(error));

  const longFirst = checks.toSorted((a, b) => Number(b.waits === 'long') - Number(a.waits === 'long'));
  await inParallel(longFirst, ledger.bail ? 1 : AT_ONCE, (check) => run(check, 1));

  // A finding that a busy machine could explain counts only if it shows again with nothing else going on.
  // One that does confirms the rest of its cause, so a wrong service does not make the run much longer.
  const confirmed = new Set<string>();
  const doubtsOf = ({ id }: Check): string[] => ledger.trials.get(id)?.doubts.map(({ cause }) => cause) ?? [];
  for (const check of checks) {
    for (
      let round = 2;
      round <= LAST_ROUND && doubtsOf(check).some((one) => !confirmed.has(one));
      round += 1
    ) {
      const before = doubtsOf(check);
      await run(check, round);
      for (const cause of doubtsOf(check)) if (before.includes(cause)) confirmed.add(cause);
    }
  }
  if (errors.length > 0) throw errors[0];
}
