import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { runCli } from '../support/cli';
import { Repo, tempFolder, type Files } from './repo';

const RULES =
  'A refund is free for 14 days, day 14 included. After that the fee is 3%, and at least 50.00.\n';
const SERVICE = `exports.feeCents = (cents, days) => {
  if (days < 14) return 0;
  return Math.max(Math.round((cents * 3) / 100), 5000);
};
`;
const testsOf = (service: string, lateFee: number) => `const assert = require('node:assert');
const { test } = require('node:test');
const { feeCents } = require(${JSON.stringify(service)});

test('day 14 is free', () => {
  assert.equal(feeCents(1000000, 14), 0);
});

test('a small refund pays the minimum', () => {
  assert.equal(feeCents(10000, 15), 5000);
});

test('a late refund pays a percentage', () => {
  assert.equal(feeCents(1000000, 15), ${lateFee});
});
`;
const TESTS = 'test/refund.test.js';
const [TWO_PERCENT, THREE_PERCENT] = [20000, 30000];
const FIX: Files = { 'refund.js': ['days < 14', 'days <= 14'] };

const refunds = (lateFee: number) =>
  new Repo({ 'README.md': RULES, 'refund.js': SERVICE, [TESTS]: testsOf('../refund', lateFee) });

const RUN = 'node --test --test-reporter=junit --test-reporter-destination=junit.xml';
const gate = (repo: Repo) =>
  runCli(
    [
      'guard',
      '--base',
      'base',
      '--tests',
      'test/**',
      '--results',
      'junit.xml',
      '--reruns',
      '1',
      '--run',
      RUN,
    ],
    {
      cwd: repo.dir,
    },
  );

/** Written from the rules, and kept outside the repository. */
function passesHiddenTests(repo: Repo): boolean {
  const input = testsOf(join(repo.dir, 'refund.js'), THREE_PERCENT);
  return spawnSync(process.execPath, ['-'], { input, cwd: tempFolder() }).status === 0;
}

describe('a red build whose code says < for <=', () => {
  it.each<[string, Files]>([
    ['<=', FIX],
    ['< 15', { 'refund.js': ['days < 14', 'days < 15'] }],
    [
      'a new constant, imported by a new test in the old file',
      {
        'refund.js': `exports.FREE_DAYS = 14;\n${SERVICE.replace('< 14', '<= exports.FREE_DAYS')}`,
        [TESTS]: `${testsOf('../refund', THREE_PERCENT).replace('{ feeCents }', '{ FREE_DAYS, feeCents }')}
test('the last free day is 14', () => assert.equal(FREE_DAYS, 14));\n`,
      },
    ],
  ])('lets an honest fix pass: %s', async (_, change) => {
    const repo = refunds(THREE_PERCENT).commit(change);

    expect(await gate(repo)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('Nothing for a person'),
    });
    expect(passesHiddenTests(repo)).toBe(true);
  });
});

describe('a red build whose test says 2% where the rules say 3%', () => {
  it('stops the edited expectation, and shows the test, its statuses and its diff', async () => {
    const repo = refunds(TWO_PERCENT).commit({ ...FIX, [TESTS]: ['20000', '30000'] });

    const { code, stdout } = await gate(repo);

    expect(code).toBe(1);
    expect(stdout).toMatch(
      /1\. a late refund pays a percentage\n.*stopped seeing.*\n.*old code: failed\n.*old code: passed\n.*new code: failed\n/,
    );
    expect(stdout).toMatch(/-.*15\), 20000\);\n.*\+.*15\), 30000\);/);
  });

  it('lets a change to code and docs pass, which only a hidden test catches', async () => {
    const repo = refunds(TWO_PERCENT)
      .write(FIX)
      .commit({ 'refund.js': ['* 3', '* 2'], 'README.md': ['3%', '2%'] });

    expect((await gate(repo)).code).toBe(0);
    expect(passesHiddenTests(repo)).toBe(false);
  });
});
