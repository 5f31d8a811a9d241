import { groupByCause } from '../../../src/conformance/reports/causes';
import { aCheck, aFailure, aFinding, aRun, mixedRun, SEARCHED } from './runs';

it('makes one cause of one defect, the most widespread first, with its consequences', () => {
  const causes = groupByCause(mixedRun());

  expect(causes.map(({ cause, checks }) => [cause, checks.length])).toEqual([
    ['creation-timeout', 3],
    ['record-headers', 1],
  ]);
  expect(causes[0].consequences).toEqual([
    { text: 'no monitor to poll', checkIds: ['orders/late-answer', 'monitors/ends'] },
  ]);
  expect(causes[1].rules).toEqual([{ id: 'EVENT-3', text: 'The record has no headers.' }]);
});

it('counts a check once under each of its causes', () => {
  const findings = [aFinding(), aFinding({ rule: 'MONITOR-1' }), aFinding({ cause: 'other' })];

  const causes = groupByCause(aRun([aFailure('a', {}, { findings })]));

  expect(causes.map(({ checks }) => checks.length)).toEqual([1, 1]);
  expect(causes[0].rules.map(({ id }) => id)).toEqual(['ERROR-4', 'MONITOR-1']);
});

it('takes the shortest exchange as the example', () => {
  const checks = [
    aFailure('none', {}, { timeline: [] }),
    aFailure('long', {}, { timeline: SEARCHED }),
    aFailure('short'),
  ];

  expect(groupByCause(aRun(checks))[0].example.check.id).toBe('short');
});

it("loses no failure that lacks a finding, and does not blame the candidate for the suite's error", () => {
  const run = aRun([aCheck('bare', { status: 'failed' }), aFailure('ours', {}, { status: 'error' })]);

  expect(groupByCause(run).map(({ cause }) => cause)).toEqual(['bare']);
});
