import type { Statuses } from '../report';
import { keyOf, type TestCase } from '../results/test-case';
import { failedByNewSubtests } from './match';
import type { Observer } from './observer';
import { suspicionsOf, type Suspicion } from './rules';

export interface Suspect {
  test: TestCase;
  statuses: Statuses;
  /** Those that the reruns bore out. With none left, the test is flaky. */
  suspicions: Suspicion[];
}

export interface Comparison {
  suspects: Suspect[];
  /** How many old tests the run of new tests on old code could not speak for. */
  notLoaded: number;
  /** How many old tests fail on both the old and the new code. */
  stillFailing: number;
}

/** Drops each suspicion that rests on a status which does not repeat. Only the runs in doubt run again. */
async function rerun(
  observer: Observer,
  known: TestCase[],
  suspects: Suspect[],
  attempt: number,
): Promise<void> {
  for (const name of new Set(suspects.flatMap(({ suspicions }) => suspicions.flatMap(({ runs }) => runs)))) {
    const first = await observer.statuses(known, name);
    const again = await observer.statuses(known, name, attempt);
    for (const suspect of suspects.filter(({ test }) => first(test) !== again(test))) {
      suspect.suspicions = suspect.suspicions.filter(({ runs }) => !runs.includes(name));
    }
  }
}

export async function compareStatuses(observer: Observer, reruns: number): Promise<Comparison> {
  const known = await observer.oldTests();
  const was = await observer.statuses(known, 'oldTestsOldCode');
  const edited = await observer.statuses(known, 'newTestsOldCode');
  const kept = await observer.statuses(known, 'oldTestsNewCode');

  // Four ways in which the old code can keep the new tests from saying anything about an old one.
  const mixed = await observer.cases('newTestsOldCode');
  const parents = failedByNewSubtests(known, mixed);
  const stopped = new Set(mixed.filter((test) => test.loadFailure || test.notStarted).map(keyOf));
  const isLate = (test: TestCase): boolean => was(test) === 'gone';
  const isMissing = (test: TestCase): boolean => !isLate(test) && edited(test) === 'gone';
  const isFailedParent = (test: TestCase): boolean => was(test) === 'passed' && parents.has(keyOf(test));
  const isStopped = (test: TestCase): boolean => was(test) === 'passed' && stopped.has(keyOf(test));
  const inDoubt = (test: TestCase): boolean =>
    [isLate, isMissing, isFailedParent, isStopped].some((is) => is(test));
  const now = known.some(inDoubt) ? await observer.statuses(known, 'newTestsNewCode') : undefined;
  const headDoesNotLoad = now !== undefined && (await observer.headDoesNotLoad(known));
  const moreTestsLoad = known.some(isLate);

  const all = known.map((test): Suspect => {
    const statuses: Statuses = {
      oldTestsOldCode: was(test),
      newTestsOldCode: edited(test),
      oldTestsNewCode: kept(test),
    };
    // A file that at last loads loses the entry that stood in for its tests.
    const loadsAtLast = test.loadFailure && kept(test) === 'gone' && moreTestsLoad;
    if (headDoesNotLoad && isMissing(test) && kept(test) === 'passed' && now(test) === 'gone') {
      // That build is red for all to see, so nothing is concealed.
      statuses.newTestsOldCode = 'not-loaded';
    } else if (now && inDoubt(test)) {
      statuses.newTestsNewCode = now(test);
      const hidden =
        (isMissing(test) && (now(test) !== 'gone' || loadsAtLast)) ||
        (isFailedParent(test) && now(test) !== 'gone') ||
        (isStopped(test) && now(test) === 'passed');
      if (hidden) statuses.newTestsOldCode = 'not-loaded';
    }
    return { test, statuses, suspicions: suspicionsOf(statuses, loadsAtLast) };
  });
  const suspects = all.filter(({ suspicions }) => suspicions.length > 0);
  for (let attempt = 1; attempt <= reruns; attempt++) await rerun(observer, known, suspects, attempt);
  return {
    suspects,
    notLoaded: all.filter(({ statuses }) => statuses.newTestsOldCode === 'not-loaded').length,
    stillFailing: known.filter((test) => was(test) === 'failed' && kept(test) === 'failed').length,
  };
}
