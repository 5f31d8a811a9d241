import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { MUTANTS } from '../mutants/levels';
import { runPatched } from '../mutants/run-patched';
import VARIANTS from '../mutants/variants';
import { whyNotCaught } from '../mutants/verdict';

it.each(VARIANTS)('the right variant $id passes the whole core level', async ({ patches }) => {
  const { verdict, reason, crash, checks, seed } = await runPatched(patches, { level: 'core' });

  const failures = checks.flatMap(({ id, findings }) =>
    findings.map((finding) => ({ id, seed, ...finding })),
  );
  expect({ verdict, reason, crash, failures }).toEqual({ verdict: 'passed', failures: [] });
  expect(checks.length).toBeGreaterThan(300);
});

describe('a mutant that fails its checks', () => {
  const mutant = MUTANTS.find(({ id }) => id === 'unknown-monitor-400');
  const withCode = (find, code) => [
    ...mutant.patches,
    { file: 'start-service.ts', find, replace: `${code}\n${find}` },
  ];
  const judge = async (patches) => whyNotCaught(mutant, await runPatched(patches, { only: mutant.checks }));

  it('is no catch if it does not start', async () => {
    expect(await judge(withCode('const logger =', 'process.exit(3);'))).toEqual([
      expect.stringMatching(/did not start.* code 3/),
    ]);
  });

  it('is no catch if it crashes, even after its last answer', async () => {
    const patches = withCode(
      'const logger =',
      "process.prependListener('SIGTERM', () => { throw new Error('late'); });",
    );
    expect(await judge(patches)).toEqual(['it crashed: Error: late']);
  });
});

describe('npm run mutants', () => {
  const run = (...args) =>
    spawnSync(process.execPath, [join(__dirname, '../mutants/run.js'), ...args], {
      encoding: 'utf8',
    });

  it('prints a row for the mutant that it is given', () => {
    const { status, stdout } = run('type-id-header');
    expect(stdout).toMatch(/^caught +EVENT-3 +type-id-header .*\n\n1 of 1 caught/m);
    expect(status).toBe(0);
  });

  it('names the nearest id for one that is unknown', () => {
    expect(run('typeid-header')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('"type-id-header"?'),
    });
  });
});
