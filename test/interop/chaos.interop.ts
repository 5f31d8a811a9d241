import { execFile } from 'node:child_process';
import { ROOT } from '../support/cli';

/** Histories stay in `.cache/chaos`, so that a failure can be looked into. */
function chaos(flags: string): Promise<{ code: unknown; output: string }> {
  const args = ['scripts/run-ts.js', 'test/chaos/main.ts', '--out', '.cache/chaos/ci', ...flags.split(' ')];
  return new Promise((resolve) => {
    execFile(process.execPath, args, { cwd: ROOT, timeout: 290_000 }, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, output: stdout + stderr }),
    );
  });
}

it.each(['postgres', 'sqlite'])(
  'loses and doubles nothing through every kind of fault, on %s',
  async (kind) => {
    const { code, output } = await chaos(`--database ${kind} --creations 300 --faults 8 --rate 20`);

    expect(output).toMatch(/^PASSED$/m);
    expect(code).toBe(0);
  },
);

it.each([
  ['skips-the-write', 'lost', 'doubled'],
  ['changes-the-key', 'doubled', 'lost'],
])('fails the mutant that %s, for orders %s', async (mutant, found, notFound) => {
  const { code, output } = await chaos(
    `--database sqlite --creations 80 --faults 0 --rate 20 --mutant ${mutant}`,
  );

  expect(output).toMatch(new RegExp(`^ +[1-9]\\d*  ${found}:`, 'm'));
  expect(output).toMatch(new RegExp(`^ +0  ${notFound}:`, 'm'));
  expect(output).toMatch(/^FAILED$/m);
  expect(code).toBe(1);
});
