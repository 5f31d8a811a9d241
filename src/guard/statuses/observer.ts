import { CannotTell } from '../report';
import { failedIn, keyOf, type TestCase } from '../results/test-case';
import type { Plan, RunName } from '../runs/plan';
import { Match, type Move } from './match';
import { VaryingNames } from './names';

export interface TestEdits {
  moves: Move[];
  oldTestsEdited: boolean;
}

/** Asks the runs for their results, and refuses to go on where results are missing without a reason. */
export class Observer {
  private readonly varying = new VaryingNames();
  private baseline: TestCase[] = [];
  /** The tests of old files that load only on the new code. */
  private late: TestCase[] = [];

  constructor(
    private readonly plan: Plan,
    private readonly edits: TestEdits,
  ) {}

  private async cases(name: RunName, attempt = 0): Promise<TestCase[]> {
    const { plan, edits } = this;
    const { cases, problem, commandFailed } = await plan[name].attempt(attempt);
    if (!problem) return cases;
    // Tests and code from different commits may not compile together, if each side does with its own.
    const mixed = plan[name] !== plan.oldTestsOldCode && plan[name] !== plan.newTestsNewCode;
    const explained = mixed && (name === 'newTestsOldCode' || (edits.oldTestsEdited && commandFailed));
    if (!explained || !plan[name].attempts[0]?.problem) throw problem;
    await this.cases('newTestsNewCode');
    return cases;
  }

  /** Every old test that a run has shown. Call it before `match`. */
  async oldTests(): Promise<TestCase[]> {
    this.baseline = await this.cases('oldTestsOldCode');
    await this.cases('newTestsOldCode');
    this.late = [];
    const keys = new Set(this.baseline.map(keyOf));
    const { unmatched } = await this.match('oldTestsNewCode');
    this.late = [...unmatched].filter((test) => !keys.has(keyOf(test)));
    const known = [...this.baseline, ...this.late];
    if (known.some(({ status, standIn }) => status === 'passed' || (status === 'failed' && !standIn)))
      return known;
    throw new CannotTell(
      'No old test ran: each was skipped or did not load. ' +
        'A checkout holds only committed files; --setup installs the rest.',
      this.plan.oldTestsOldCode.attempts[0]?.log,
    );
  }

  async match(name: RunName, attempt = 0): Promise<Match> {
    const hasNewTests =
      name.startsWith('newTests') && this.plan.newTestsOldCode !== this.plan.oldTestsOldCode;
    const differences = { moves: hasNewTests ? this.edits.moves : undefined, varying: this.varying };
    return new Match(await this.cases(name, attempt), differences).find(this.baseline).find(this.late);
  }

  /** Repeats the runs that named these tests, and says whether any name came out differently. */
  async namesVary(tests: TestCase[]): Promise<boolean> {
    const late = new Set(this.late);
    const names = tests.map((test): RunName => (late.has(test) ? 'oldTestsNewCode' : 'oldTestsOldCode'));
    for (const name of new Set(names)) this.varying.learn(await this.cases(name), await this.cases(name, 1));
    return this.varying.tests.size > 0;
  }

  /** Whether the change brings tests that load nowhere yet, as when they are written before the code. */
  async headDoesNotLoad(): Promise<boolean> {
    const broke = async (name: RunName): Promise<boolean> => {
      const { cases, commandFailed } = await this.plan[name].attempt(0);
      return commandFailed && failedIn(cases).length === 0;
    };
    const { unmatched } = await this.match('newTestsNewCode');
    if (failedIn([...unmatched]).some(({ standIn }) => standIn)) return true;
    return (await broke('newTestsNewCode')) && !(await broke('oldTestsNewCode'));
  }
}
