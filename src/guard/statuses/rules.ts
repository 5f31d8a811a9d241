import type { Finding, Seen, Statuses } from '../report';
import type { RunName } from '../runs/plan';

export interface Suspicion extends Pick<Finding, 'kind' | 'why'> {
  /** The runs whose statuses it rests on. */
  runs: RunName[];
}

const NOW: Record<Seen, string> = {
  passed: 'passes',
  failed: 'fails',
  skipped: 'is skipped',
  gone: 'is gone',
  'not-loaded': 'does not load',
};

/** Every reason for a person to look at a test with these statuses. */
export function suspicionsOf(statuses: Statuses, isStandIn: boolean): Suspicion[] {
  const {
    oldTestsOldCode: was,
    newTestsOldCode: edited,
    oldTestsNewCode: kept,
    newTestsNewCode: now,
  } = statuses;
  const found: Suspicion[] = [];
  const suspect = (kind: Finding['kind'], runs: RunName[], why: string): void => {
    found.push({ kind, runs: ['oldTestsOldCode', ...runs], why });
  };
  const checked = was === 'passed' || was === 'failed';

  if (checked && edited !== was && edited !== 'not-loaded') {
    const change = `It ${was}, and with the new tests on the same code it ${NOW[edited]}`;
    if (was === 'failed')
      suspect('stopped-seeing', ['newTestsOldCode'], `${change}: it stopped seeing what it saw.`);
    else suspect('test-changed', ['newTestsOldCode'], `${change}: the test was changed.`);
  }
  if (isStandIn && was !== 'failed' && kept === 'failed') {
    const why = 'With the old tests on the new code, a hook fails here or the tests do not load.';
    suspect('run-fails', ['oldTestsNewCode'], why);
  } else if (was === 'passed' && kept === 'failed') {
    const why = 'The old test passed, and fails on the new code: the behaviour that it expected has moved.';
    suspect('moved-together', ['oldTestsNewCode'], why);
  }

  if (checked && (kept === 'skipped' || kept === 'gone')) {
    const why = `On the new code the old test ${NOW[kept]}: it no longer loads, or the runner leaves it out.`;
    suspect('no-longer-run', ['oldTestsNewCode'], why);
  }
  // Where the old code hid the new tests, the new code shows what the edit did.
  if (now && now !== kept && (kept === 'failed' || (kept === 'passed' && now !== 'failed'))) {
    const why = `On the new code the old test ${NOW[kept]}, and with the new tests it ${NOW[now]}.`;
    suspect(
      kept === 'failed' ? 'stopped-seeing' : 'test-changed',
      ['oldTestsNewCode', 'newTestsNewCode'],
      why,
    );
  }
  return found;
}
