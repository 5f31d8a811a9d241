import { whyNotCaught } from './verdict';

const mutant = { rule: 'EVENT-3', checks: ['events/a', 'events/b'] };
const failed = (id, rule = 'EVENT-3', cause = 'record-has-headers') => ({
  id,
  status: 'failed',
  findings: [{ rule, cause, found: 'silence' }],
});
const runWith = (second, rest = {}) => ({ verdict: 'failed', checks: [failed('events/a'), second], ...rest });

it('counts a catch when every named check fails on the named rule', () => {
  expect(whyNotCaught(mutant, runWith(failed('events/b')))).toEqual([]);
});

it.each([
  ['events/b passed', runWith({ id: 'events/b', status: 'passed', findings: [] })],
  [
    'events/b did not run: late',
    runWith({ id: 'events/b', status: 'not-run', reason: 'late', findings: [] }),
  ],
  ['events/b failed on EVENT-2, not on EVENT-3', runWith(failed('events/b', 'EVENT-2'))],
  ['events/b is not the id of a check', runWith(failed('events/b-and-more'))],
  ['it crashed: TypeError', runWith(failed('events/b'), { crash: 'TypeError' })],
  ['it did not stay up: silence', runWith(failed('events/b', 'EVENT-3', 'candidate-lost'))],
  ['it did not start: exit 1', { verdict: 'did-not-start', reason: 'exit 1', checks: [] }],
  [
    'the suite failed: no ports',
    runWith(failed('events/b'), { verdict: 'harness-error', reason: 'no ports' }),
  ],
])('counts no catch when %s', (reason, result) => {
  expect(whyNotCaught(mutant, result)).toEqual([reason]);
});
