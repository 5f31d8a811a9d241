import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RunResult } from '../../src/conformance/run-result';
import { isAddedOperation } from '../../src/conformance/spec/additions';
import { runCli } from '../support/cli';
import { folder } from './support';

it('passes our own service on every core check, and sees every status that Core declares', async () => {
  const out = folder();

  const { code, stdout } = await runCli(['conform', '--out', out]);

  expect(stdout).toMatch(/^PASSED/);
  expect(code).toBe(0);
  const { checks, operations } = JSON.parse(readFileSync(join(out, 'result.json'), 'utf8')) as RunResult;
  expect(checks.length).toBeGreaterThanOrEqual(300);
  expect(checks.filter(({ status, timeline }) => status !== 'passed' || timeline.length === 0)).toEqual([]);
  const seen = new Set(
    checks.flatMap(({ answers }) =>
      answers
        // Core declares no GET /ready, and asks for it only to look for leaks.
        .filter((one) => !isAddedOperation(one.operation) && one.operation !== 'GET /ready')
        .map((one) => `${one.operation} ${one.status}`),
    ),
  );
  // A team's own operation is asked only what its scenarios ask.
  const declared = operations
    .filter(({ operation }) => !isAddedOperation(operation))
    .flatMap(({ operation, statuses }) => statuses.map((one) => `${operation} ${one}`));
  expect([...seen].sort()).toEqual(declared.sort());
  expect(['report.html', 'ctrf.json', 'junit.xml'].filter((file) => !existsSync(join(out, file)))).toEqual(
    [],
  );
}, 300_000);
