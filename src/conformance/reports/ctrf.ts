import { oneLine } from '../../support/text';
import type { RunResult } from '../run-result';
import { evidencePath } from './names';
import { countStatuses, outcomeOf } from './outcome';
import { type TestCase, testCasesOf } from './test-cases';

const CTRF_STATUS = { passed: 'passed', failed: 'failed', 'not-run': 'skipped', error: 'other' } as const;

function testOf({ id, title, area, status, durationMs, message, detail, log, check }: TestCase): object {
  return {
    testId: id,
    name: oneLine(`${id}: ${title}`),
    suite: [oneLine(area)],
    status: CTRF_STATUS[status],
    rawStatus: status,
    duration: Math.round(durationMs),
    ...(status !== 'passed' && { message, trace: detail, stdout: log }),
    ...(check && {
      tags: check.covers,
      attachments: [{ name: 'evidence', contentType: 'application/json', path: evidencePath(id) }],
      extra: {
        level: check.level,
        causes: [...new Set(check.findings.map(({ cause }) => cause))],
        rerun: check.rerun,
      },
    }),
  };
}

/** The run in the Common Test Report Format. */
export function ctrfReport(result: RunResult): object {
  const cases = testCasesOf(result);
  const counts = countStatuses(cases);
  const { candidate, level, seed } = result;
  const start = Date.parse(result.startedAt);
  const duration = Math.round(result.durationMs);
  return {
    reportFormat: 'CTRF',
    specVersion: '0.0.0',
    timestamp: new Date(start + duration).toISOString(),
    generatedBy: 'product-bff',
    results: {
      tool: { name: 'product-bff conform' },
      summary: {
        tests: cases.length,
        passed: counts.passed,
        failed: counts.failed,
        skipped: counts['not-run'],
        pending: 0,
        other: counts.error,
        start,
        stop: start + duration,
        duration,
      },
      tests: cases.map(testOf),
      extra: { verdict: outcomeOf(result).verdict, candidate, level, seed },
    },
  };
}
