import { consoleReport } from '../../../src/conformance/reports/console-report';
import type { RunResult } from '../../../src/conformance/run-result';
import { aCheck, aFailure, aRun, AWKWARD, many, mixedRun, runSaying, unfinished } from './runs';

const plain = (run: RunResult) => consoleReport(run, { color: false });

it('says two lines on a pass', () => {
  expect(plain(aRun(many(300, (index) => aCheck(`a/${index}`))))).toBe(
    'PASSED  300 of 300 checks passed\nlevel core, seed 4711, 31.3 s, java -jar app.jar\n',
  );
});

it('gives a cause its rule, expected and found, consequence, exchange and rerun command', () => {
  const [first] = plain(mixedRun()).split('\n\n');

  expect(first.split('\n').map((line) => line.trim().replace(/ +/g, ' '))).toEqual([
    '1. A creation that times out is not answered 202 (3 checks)',
    'ERROR-4 What the Order API does decides the answer:',
    'The Order API…: A read | A creation',
    'does not answer within `ORDER_API_TIMEOUT_MS`: 429 | 202',
    'refuses the connection: 503 | 503',
    'Extra fields are dropped.',
    'Check orders/timeout: An order stored downstream but answered too late is created once',
    'Expected status 202',
    'Found status 503',
    'As a result no monitor to poll (2 checks)',
    'Also fails orders/late-answer, monitors/ends',
    'Client BFF Order API Kafka',
    expect.stringContaining('POST /orders'),
    expect.stringContaining('POST /orders'),
    expect.stringContaining('stores, then hangs'),
    expect.stringContaining('503'),
    'Rerun product-bff conform --cmd "java -jar app.jar" --seed 4711 --only orders/timeout',
  ]);
});

it('stays short when one defect fails 300 checks', () => {
  const report = plain(aRun(many(300, (index) => aFailure(`a/${index}`))));

  expect(report).toContain('300 checks: 300 failed; 1 cause');
  expect(report.split('\n').length).toBeLessThan(25);
});

it('stays short when 300 defects each have much to say', () => {
  const failures = many(300, (index) =>
    aFailure(`a/${index}`, { cause: `c${index}`, found: 'x\n'.repeat(9000) }),
  );

  const report = plain(aRun(failures));

  expect(report).toContain('286 more causes');
  expect(report.match(/decides the answer/g)).toHaveLength(1);
  expect(report.split('\n').length).toBeLessThan(120);
});

it("shows a candidate that did not start as one failure, with its log's tail", () => {
  const checks = many(300, (index) => unfinished(`a/${index}`, 'not-run', 'no candidate'));
  const log = many(100, (index) => `line ${index}`).join('\n');

  const report = plain(aRun(checks, { verdict: 'did-not-start', reason: 'It exited with code 1.', log }));

  expect(report).toMatch(
    /exited with code 1[^]*│ line 99\n\nDID NOT START {2}0 of 300 checks ran\n.*seed 4711/,
  );
  expect(report).not.toContain('line 79');
});

it("says what did not run, and what was the suite's fault", () => {
  const report = plain({ ...mixedRun(), verdict: 'harness-error', reason: 'out of ports' });

  expect(report).toMatch(/not the candidate's fault:\n +1 check +the sandbox lost its port/);
  expect(report).toMatch(/not counted as passed:\n +1 check +the run was interrupted/);
  expect(report).toMatch(/no verdict on the candidate.\n +Reason +out of ports\n\nSUITE ERROR/);
});

it.each([[[]], [[aCheck('a'), unfinished('b', 'not-run', 'bailed')]]])(
  'never calls an unfinished run passed',
  (checks) => {
    expect(plain(aRun(checks, { verdict: 'passed' }))).toMatch(/^INCOMPLETE/m);
  },
);

it.each(['failed', 'did-not-start', 'harness-error'] as const)(
  "keeps a candidate's controls and lines out (%s)",
  (verdict) => {
    const report = plain(runSaying(`${AWKWARD}\nPASSED`, { verdict }));

    expect(report).toContain('\\x1b[2J');
    expect(report.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cs}\u202e]/u);
    expect(report).not.toMatch(/^PASSED/m);
  },
);

it('uses colour when asked', () => {
  expect(consoleReport(mixedRun(), { color: true })).toContain('\x1b[31mFAILED');
});
