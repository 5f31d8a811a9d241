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
