import { calculateSummary, validateStrict } from 'ctrf';
import fc from 'fast-check';
import { SaxesParser } from 'saxes';
import { coverageOf } from '../../../src/conformance/reports/coverage';
import { ctrfReport } from '../../../src/conformance/reports/ctrf';
import { junitReport } from '../../../src/conformance/reports/junit';
import { reportPage } from '../../../src/conformance/reports/page/report-page';
import type { RunResult } from '../../../src/conformance/run-result';
import { aCheck, aFailure, aRun, AWKWARD, many, mixedRun, runSaying, SEARCHED, unfinished } from './runs';

const notRun = unfinished('a/b', 'not-run', 'no candidate');
const RUNS: [string, RunResult, string[]][] = [
  ['a pass', aRun([aCheck('a/b')]), ['passed']],
  ['every status', mixedRun(1), ['passed', 'failed', 'failed', 'failed', 'failed', 'skipped', 'other']],
  ['no start', aRun([notRun], { verdict: 'did-not-start' }), ['failed', 'skipped']],
  ['a suite error', aRun([], { verdict: 'harness-error' }), ['other']],
  [
    'an unfinished run',
    aRun([aCheck('a/a'), notRun], { verdict: 'passed' }),
    ['failed', 'passed', 'skipped'],
  ],
  ['awkward text', runSaying(AWKWARD), ['failed', 'skipped', 'other']],
];

/** Throws unless the XML is well formed. */
function elementsOf(xml: string) {
  const elements: { name: string; attributes: Record<string, string> }[] = [];
  const parser = new SaxesParser();
  parser.on('opentag', (tag) => elements.push(tag));
  parser.write(xml).close();
  return elements;
}

describe.each(RUNS)('%s', (_, run, statuses) => {
  it('is valid CTRF whose summary is true to its tests', () => {
    const report = JSON.parse(JSON.stringify(ctrfReport(run)));

    validateStrict(report);
    expect(report.results.tests.map(({ status }) => status)).toEqual(statuses);
    const { tests, passed, failed, skipped, pending, other } = calculateSummary(report.results.tests);
    expect(report.results.summary).toMatchObject({ tests, passed, failed, skipped, pending, other });
  });

  it('is JUnit XML whose totals are true to its cases', () => {
    const elements = elementsOf(junitReport(run));
    const meaning = { failure: 'failed', skipped: 'skipped', error: 'other' };
    const count = (status: string) => String(statuses.filter((other) => other === status).length);

    const cases = elements.flatMap(({ name }, index) =>
      name === 'testcase' ? (meaning[elements[index + 1]?.name] ?? 'passed') : [],
    );
    expect(cases).toEqual(statuses);
    for (const { attributes } of elements.slice(0, 2)) {
      expect(attributes).toMatchObject({
        tests: String(statuses.length),
        failures: count('failed'),
        errors: count('other'),
        skipped: count('skipped'),
      });
    }
  });
});

it('keeps JUnit XML well formed whatever a candidate prints', () => {
  const shape = (text: string) => elementsOf(junitReport(runSaying(`x${text}`))).map(({ name }) => name);
  const unit = fc
    .oneof(fc.nat(0xa0), fc.integer({ min: 0xd7f0, max: 0xffff }))
    .map((code) => String.fromCharCode(code));

  fc.assert(
    fc.property(fc.string({ unit, maxLength: 40 }), (text) => void expect(shape(text)).toEqual(shape(''))),
    { seed: 1 },
  );
});

it("does not let a candidate's log attach a file to a CI build", () => {
  expect(junitReport(runSaying('[[ATTACHMENT|notes.txt]]'))).not.toContain('[[ATTACHMENT|');
});

it('counts answers by operation and status, declared or not', () => {
  const odd = aCheck('c', { answers: [{ operation: 'POST /orders', status: 415 }] });

  const { operations, summary } = coverageOf(aRun([aFailure('a'), aFailure('b'), odd]));

  expect(operations[1].statuses.filter(({ seen }) => seen > 0)).toEqual([
    { status: 415, declared: false, seen: 1 },
    { status: 503, declared: true, seen: 2 },
  ]);
  expect(summary).toMatchObject({ statusesDeclared: 10, statusesSeen: 1 });
});

it('calls a rule held only when all its checks passed', () => {
  const checks = [
    aCheck('a'),
    aFailure('b'),
    aFailure('c', { rule: 'EVENT-3' }),
    aCheck('d', { covers: ['ORDERS-1'] }),
    notRun,
  ];

  expect(Object.fromEntries(coverageOf(aRun(checks)).rules.map(({ id, state }) => [id, state]))).toEqual({
    'ERROR-4': 'broken',
    'EVENT-1': 'held',
    'EVENT-3': 'broken',
    'MONITOR-1': 'unproven',
    'MONITOR-5': 'unchecked',
    'ORDERS-1': 'unproven',
  });
});

it('keeps the page light with 500 checks, even when bodies and logs are huge', () => {
  const huge = 'x'.repeat(1_000_000);
  const timeline = SEARCHED.map((event) => ({ ...event, body: huge }));
  const failures = many(500, (index) => aFailure(`a/${index}`, { found: huge }, { timeline, log: huge }));

  expect(reportPage(mixedRun(494)).length).toBeLessThan(1_600_000);
  expect(reportPage(aRun(failures)).length).toBeLessThan(5_000_000);
});
