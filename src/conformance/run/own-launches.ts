// Runs the checks that start candidates of their own. Most of their time is spent waiting, so they overlap.
import { eachAtOnce } from '../../support/each-at-once';
import type { Check } from '../check';
import type { Stage } from '../stage/stage';
import { CheckRun } from './check-run';
import type { RunState } from './schedule';

/** Opens a stage for the check, does the work on it, and closes it. */
type OnStage = (check: Check, work: (stage: Stage) => Promise<void>) => Promise<void>;

/** Bounds the memory that candidates take together. Their starts take turns anyway. */
const AT_ONCE = 8;
const LAST_ROUND = 3;

export async function runOwnLaunches(checks: Check[], state: RunState, onStage: OnStage): Promise<void> {
  const errors: unknown[] = [];
  const run = (check: Check, round: number): Promise<void> =>
    onStage(check, async (stage) => {
      const checkRun = await CheckRun.of(check, stage);
      checkRun.probe.keep(state.runs.get(check.id)?.firmFindings ?? []);
      state.runs.set(check.id, checkRun);
      if (round === 1) state.onDone();
    }).catch((error: unknown) => void errors.push(error));

  const longFirst = checks.toSorted((a, b) => Number(b.waits === 'long') - Number(a.waits === 'long'));
  await eachAtOnce(longFirst, state.bail ? 1 : AT_ONCE, (check) => run(check, 1));

  // A finding that a busy machine could explain counts only if it shows again with nothing else going on.
  // One that does confirms the rest of its cause, so a wrong service does not make the run much longer.
  const confirmed = new Set<string>();
  const transientsOf = ({ id }: Check): string[] =>
    state.runs.get(id)?.transients.map(({ cause }) => cause) ?? [];
  for (const check of checks) {
    for (let round = 2; round <= LAST_ROUND; round += 1) {
      const before = transientsOf(check);
      if (before.every((cause) => confirmed.has(cause))) break;
      await run(check, round);
      for (const cause of transientsOf(check)) if (before.includes(cause)) confirmed.add(cause);
    }
  }
  if (errors.length > 0) throw errors[0];
}
