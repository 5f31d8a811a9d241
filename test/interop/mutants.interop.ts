import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { MUTANTS } from '../mutants/levels';
import { declare } from '../mutants/patch';
import { runService } from '../mutants/run-service';
import VARIANTS from '../mutants/variants';
import { whyNotCaught } from '../mutants/verdict';

// These two make the opposite choices.
const tried = VARIANTS.filter(({ id }) => process.env.FULL || id === 'sparing' || id === 'eager');

// On two shared cores, the variant that waits before each step takes over five minutes.
if (process.env.FULL) jest.setTimeout(1_800_000);

// They mostly wait, so all take no longer than the slowest.
it.concurrent.each(tried)('the right variant $id passes the whole core level', async (variant) => {
  const { verdict, reason, crash, checks, seed } = await runService(variant, { level: 'core' });

  const failures = checks.flatMap(({ id, findings }) =>
    findings.map((finding) => ({ id, seed, ...finding })),
  );
  expect({ verdict, reason, crash, failures }).toEqual({ verdict: 'passed', failures: [] });
  expect(checks.length).toBeGreaterThan(300);
});

it('the entry point of the Production mutants passes their checks when it overrides nothing', async () => {
  const named = MUTANTS.filter(({ level }) => level === 'production').flatMap(({ checks }) => checks);
  const only = process.env.FULL
    ? [...new Set(named)]
    : ['truth/orders/outcome-after-500', 'settings/env-file'];
  const { verdict, reason, crash, checks } = await runService({}, { level: 'production', only });

  const failures = checks.flatMap(({ id, findings }) => findings.map((finding) => ({ id, ...finding })));
  expect({ verdict, reason, crash, failures }).toEqual({ verdict: 'passed', failures: [] });
}, 900_000);

describe('a mutant that fails its checks', () => {
  const mutant = MUTANTS.find(({ id }) => id === 'unknown-monitor-400');
  const withCode = (code) => [...mutant.patches, declare('server.js', 'createServer(handle)', code)];
  const judge = async (patches) =>
    whyNotCaught(mutant, await runService({ patches }, { only: mutant.checks }));

  it('is no catch if it does not start', async () => {
    expect(await judge(withCode('process.exit(3);'))).toEqual([
      expect.stringMatching(/did not start.* code 3/),
    ]);
  });

  it('is no catch if it crashes, even after its last answer', async () => {
    const patches = withCode("process.prependListener('SIGTERM', () => { throw new Error('late'); });");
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
