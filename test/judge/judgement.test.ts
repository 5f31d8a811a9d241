import { judgeResult } from '../../src/judge/judgement';
import { aCheck, aFailure, aRun, SEARCHED, unfinished } from '../conformance/reports/runs';

it.each([
  ['accepted', 'passed', [aCheck('a')]],
  ['rejected', 'failed', [aCheck('a'), unfinished('b', 'not-run', 'it died')]],
  ['rejected', 'harness-error', [aFailure('a'), unfinished('b', 'error', 'oops')]],
  ['harness-error', 'harness-error', [aCheck('a'), unfinished('b', 'error', 'oops')]],
  ['harness-error', 'harness-error', [aFailure('a', {}, { timeline: SEARCHED })]],
  ['harness-error', 'passed', []],
  ['did-not-start', 'did-not-start', [unfinished('a', 'not-run', 'no service')]],
] as const)('is %s when the suite says %s (%#)', (expected, verdict, checks) => {
  expect(judgeResult(aRun([...checks], { verdict })).verdict).toBe(expected);
});

it.each([
  ['followed-brief', aCheck('a')],
  ['followed-example', aFailure('a', { found: 'status 503' })],
  ['neither', aFailure('a', { found: 'status 400' })],
  ['unknown', unfinished('a', 'not-run', 'no service')],
])('tells that a run %s on a planted conflict', (stance, check) => {
  const conflict = {
    file: 'x',
    rule: 'ERROR-4',
    checkId: 'a',
    briefSays: '202',
    exampleSays: '503, not 202',
  };
  expect(judgeResult(aRun([check]), conflict).stance).toBe(stance);
});
