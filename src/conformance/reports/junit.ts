import { escapeMarkup } from '../../support/escape';
import type { RunResult } from '../run-result';
import { countStatuses, outcomeOf } from './outcome';
import { type TestCase, testCasesOf } from './test-cases';

const ELEMENTS = { failed: 'failure', error: 'error', 'not-run': 'skipped' } as const;

/** Jenkins and GitLab read `[[ATTACHMENT|path]]` as an order to publish that file. */
function text(value: string): string {
  return escapeMarkup(value.replace(/(\[\[ATTACHMENT)\|/gi, '$1\\x7c'));
}

function attributes(values: Record<string, string | number>): string {
  return Object.entries(values)
    .map(([name, value]) => `${name}="${text(String(value))}"`)
    .join(' ');
}

const seconds = (ms: number): string => (ms / 1000).toFixed(3);

function caseLines({ id, title, area, status, durationMs, message, detail, log }: TestCase): string[] {
  const tag = `    <testcase ${attributes({ classname: area, name: `${id}: ${title}`, time: seconds(durationMs) })}`;
  if (status === 'passed') return [`${tag}/>`];
  const element = ELEMENTS[status];
  return [
    `${tag}>`,
    `      <${element} ${attributes({ message })}>${text(detail)}</${element}>`,
    ...(log.length > 0 ? [`      <system-out>${text(log.join('\n'))}</system-out>`] : []),
    '    </testcase>',
  ];
}

/** The run as JUnit XML: one flat suite, the dialect that every reader takes. */
export function junitReport(result: RunResult): string {
  const cases = testCasesOf(result);
  const counts = countStatuses(cases);
  const totals = attributes({
    name: 'product-bff conform',
    tests: cases.length,
    failures: counts.failed,
    errors: counts.error,
    skipped: counts['not-run'],
    time: seconds(result.durationMs),
  });
  const { candidate, level, seed } = result;
  const properties = Object.entries({ verdict: outcomeOf(result).verdict, candidate, level, seed });
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    `  <testsuite ${totals} ${attributes({ timestamp: result.startedAt })}>`,
    '    <properties>',
    ...properties.map(([name, value]) => `      <property ${attributes({ name, value })}/>`),
    '    </properties>',
    ...cases.flatMap(caseLines),
    '  </testsuite>',
    '</testsuites>',
    '',
  ].join('\n');
}
