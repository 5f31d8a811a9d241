import { CannotTell, type Seen } from '../report';
import { keyOf, type TestCase } from '../results/test-case';
import type { Plan, RunName } from '../runs/plan';
import { statusesIn, type Move } from './match';

export interface TestEdits {
  moves: Move[];
  oldTestsEdited: boolean;
}

/** Asks the runs for their results, and refuses to go on where results are missing without a reason. */
export class Observer {
  constructor(
    private readonly plan: Plan,
    private readonly edits: TestEdits,
  ) {}

  async cases(name: RunName, attempt = 0): Promise<TestCase[]> {
    const { plan, edits } = this;
    const { cases, problem, broke } = await plan[name].attempt(attempt);
    if (!problem) return cases;
    // Tests and code from different commits may not compile together, if each side does with its own.
    const mixed = plan[name] !== plan.oldTestsOldCode && plan[name] !== plan.newTestsNewCode;
    const explained = mixed && (name === 'newTestsOldCode' || (edits.oldTestsEdited && broke));
    if (!explained || !plan[name].attempts[0]?.problem) throw problem;
    await this.cases('newTestsNewCode');
    return cases;
  }

  /** The baseline's tests, and those of old files that load only on the new code. */
  async oldTests(): Promise<TestCase[]> {
    const baseline = await this.cases('oldTestsOldCode');
    await this.cases('newTestsOldCode');
    const keys = new Set(baseline.map(keyOf));
    const late = (await this.cases('oldTestsNewCode')).filter((test) => !keys.has(keyOf(test)));
    const known = [...baseline, ...late];
    if (known.some((test) => test.status !== 'skipped' && !test.loadFailure)) return known;
    throw new CannotTell(
      'No old test ran: each was skipped or did not load. ' +
        'A checkout holds only committed files; --setup installs the rest.',
      this.plan.oldTestsOldCode.attempts[0]?.log,
    );
  }

  /** Whether the change brings tests that load nowhere yet, as when they are written before the code. */
  async headDoesNotLoad(known: TestCase[]): Promise<boolean> {
    const { cases, broke } = await this.plan.newTestsNewCode.attempt(0);
    const failedBefore = new Set(known.filter((test) => test.loadFailure).map(keyOf));
    const brokeBefore = (await this.plan.oldTestsNewCode.attempt(0)).broke;
    return (
      (broke === true && !brokeBefore) ||
      cases.some((test) => test.loadFailure && !failedBefore.has(keyOf(test)))
    );
  }

  async statuses(known: TestCase[], name: RunName, attempt = 0): Promise<(test: TestCase) => Seen> {
    const moves = name.startsWith('newTests') ? this.edits.moves : [];
    const seen = statusesIn(known, await this.cases(name, attempt), moves);
    return (test) => seen.get(test) ?? 'gone';
  }
}
