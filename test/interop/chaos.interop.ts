import { execFile } from 'node:child_process';
import { ROOT } from '../support/cli';

function run(script: string, flags: string): Promise<{ code: unknown; output: string }> {
  const args = ['scripts/run-ts.js', `test/chaos/${script}.ts`, ...flags.split(' ')];
  return new Promise((resolve) => {
    execFile(process.execPath, args, { cwd: ROOT, timeout: 290_000 }, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, output: stdout + stderr }),
    );
  });
}

/** Histories stay in `.cache/chaos`, so that a failure can be looked into. */
const chaos = (flags: string) => run('main', `--out .cache/chaos/ci ${flags}`);

const SETUPS = ['postgres --nginx --rude', 'sqlite --rude --ignores-keys --capture-broker'];
const MORE_SETUPS = ['postgres', 'postgres --nginx --ignores-keys', 'sqlite --nginx', 'sqlite --rude'];

it.each([...SETUPS, ...(process.env.FULL ? MORE_SETUPS : [])])(
  'loses, doubles and misreports nothing through every kind of fault, on %s',
  async (setup) => {
    const { code, output } = await chaos(`--database ${setup} --creations 200 --faults 8 --rate 20`);

    expect(output).toMatch(/^PASSED$/m);
    expect(code).toBe(0);
  },
);

// These three mostly wait, so they share their time.
it.concurrent(
  'makes 1,000 calls, orders and monitors at 201 for 1,000 creations that are answered late',
  async () => {
    const { code, output } = await run('slow-answers', '--creations 1000');

    expect(output).toMatch(/1,000 {2}calls\n +1,000 {2}orders\n +1,000 {2}monitors at 201/);
    expect(code).toBe(0);
  },
);

it.concurrent.each([
  ['skips-the-write', 'lost', 'doubled'],
  ['changes-the-key', 'doubled', 'lost'],
])('fails the mutant that %s, for orders %s', async (mutant, found, notFound) => {
  const { code, output } = await chaos(
    `--database sqlite --capture-broker --creations 80 --faults 0 --rate 20 --mutant ${mutant}`,
  );

  expect(output).toMatch(new RegExp(`^ +[1-9]\\d*  ${found}:`, 'm'));
  expect(output).toMatch(new RegExp(`^ +0  ${notFound}:`, 'm'));
  expect(output).toMatch(/^FAILED$/m);
  expect(code).toBe(1);
});
