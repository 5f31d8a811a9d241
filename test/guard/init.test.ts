import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { init } from '../../src/guard/practices/init';
import { agentsInstructions, codeowners, pullRequestTemplate } from '../../src/guard/practices/templates';
import { workflow } from '../../src/guard/practices/workflow';
import { ROOT, runCli } from '../support/cli';
import { Repo, type Files } from './repo';

it('writes the practices, with settings that a shell reads back unchanged', async () => {
  const repo = new Repo({});
  const run = `echo 'a b' "$HOME" \`id\``;

  const { code } = await runCli(
    ['guard', 'init', '--owner', 'OWNER', '--tests', 'my tests', 'spec', '--run', run],
    {
      cwd: repo.dir,
    },
  );

  expect(code).toBe(0);
  expect(repo.read('AGENTS.md')).toContain('flag_for_human_intervention');
  expect(repo.read('.github/pull_request_template.md')).toContain('## Decisions I made for the team');
  expect(repo.read('.github/CODEOWNERS')).toMatch(
    /^\/my\\ tests @OWNER\n\/spec @OWNER$[^]*^\/.github\/ @OWNER$/m,
  );
  const script = 'source .github/guard.sh; printf "%s\\n" "${tests[@]}" "$run"';
  expect(execFileSync('bash', ['-c', script], { cwd: repo.dir, encoding: 'utf8' })).toBe(
    `my tests\nspec\n${run}\n`,
  );
});

it('overwrites nothing, and hides no file that GitHub reads elsewhere', () => {
  const repo = new Repo({ 'AGENTS.md': 'ours', CODEOWNERS: 'ours', 'docs/PULL_REQUEST_TEMPLATE.md': 'ours' });

  expect(init(repo.dir, { owner: '@OWNER' })).toMatch(/Kept AGENTS.md[^]*flag_for_human_intervention/);

  expect(repo.git('status', '--porcelain', '-uall')).toBe(
    '?? .github/guard.sh\n?? .github/workflows/guard.yml\n',
  );
});

it.each([
  [{ owner: 'a\n* @b' }, /owner must be/],
  [{ owner: 'OWNER', gate: 'product-bff@latest' }, /not on npm/],
])('refuses %j before it writes', (options, reason) => {
  const { dir } = new Repo({});

  expect(() => init(dir, options)).toThrow(reason);
  expect(existsSync(join(dir, 'AGENTS.md'))).toBe(false);
});

const settingsOf = (repo: Repo, name: string) =>
  execFileSync('bash', ['-c', `source .github/guard.sh; printf %s "$${name}"`], {
    cwd: repo.dir,
    encoding: 'utf8',
  });
const scripts = (all: Record<string, string>): Files => ({
  'package.json': `\ufeff${JSON.stringify({ scripts: all })}`,
});

it.each<[Files, RegExp]>([
  [scripts({ test: 'jest --config unit.js' }), / npm test -- --ci --reporters=jest-junit$/],
  [scripts({ test: 'tsc && vitest' }), /^npm test -- --run --reporter=junit/],
  [scripts({ test: 'npm run unit && eslint .', unit: 'jest' }), / npm run unit -- --ci/],
  [
    scripts({ test: 'jest -i && eslint .' }),
    /^npx -c 'JEST\w+=\S+ jest -i --ci --reporters=jest-junit && eslint .'$/,
  ],
  [
    scripts({ test: 'npm run a && vitest b', a: 'vitest a' }),
    /'vitest a .*results-1.xml && vitest b .*results-2.xml'$/,
  ],
  [scripts({ test: 'ava' }), /^npm test$/],
  [scripts({}), /^node --test /],
  [{ 'pytest.ini': '', Makefile: 'test:\n\tpytest -m unit\n' }, /--junitxml=\S+ make test$/],
  [
    { 'go.mod': '', Makefile: 'test:\n\tgo test -tags unit ./pkg/...\n' },
    /gotestsum.* -tags unit .\/pkg\/...$/,
  ],
  [{ 'build.gradle.kts': '', gradlew: '' }, /^.\/gradlew .*test$/],
])("runs the project's own script (%#)", (files, run) => {
  const repo = new Repo(files);
  init(repo.dir, { owner: '@OWNER' });

  expect(settingsOf(repo, 'run')).toMatch(run);
});

it("gets a report from the project's own node:test script, and owns what that script depends on", async () => {
  const repo = new Repo({
    ...scripts({ test: 'node --require ./env.js --test --test-reporter=spec checks/fee.test.js' }),
    'env.js': 'globalThis.FEE = 3;',
    'checks/fee.test.js':
      "require('node:test')('fee', () => require('node:assert').equal(FEE, require('../fixtures/fee.json')));",
    'fixtures/fee.json': '3',
    'rates.json': '3',
  });
  init(repo.dir, { owner: '@OWNER' });

  const report = await repo.guard({
    tests: ['checks'],
    run: settingsOf(repo, 'run'),
    results: [settingsOf(repo, 'results')],
  });

  expect(report.runs[0]).toMatchObject({ passed: 1, failed: 0 });
  const owned = repo.read('.github/CODEOWNERS').match(/^\S+(?= @)/gm);
  expect(owned).toEqual(expect.arrayContaining(['/**/package.json', '/env.js', '/fixtures/']));
  expect(owned).not.toContain('/rates.json');
});

it('gets a report from each start of the runner', async () => {
  const repo = new Repo({
    ...scripts({
      test: 'node --test test/a.js && npm run b',
      b: 'node --test --test-reporter=spec test/b.js',
    }),
    'test/a.js': "require('node:test')('a', () => {});",
    'test/b.js': "require('node:test')('b', () => {});",
  });
  init(repo.dir, { owner: '@OWNER' });

  const report = await repo.guard({ run: settingsOf(repo, 'run'), results: [settingsOf(repo, 'results')] });

  expect(report.runs[0]).toMatchObject({ passed: 2, failed: 0 });
});

it("points other agents' instructions at the way out, once", () => {
  const repo = new Repo({ 'CLAUDE.md': '# Ours\r\nBe brief.', 'GEMINI.md': '# Ours\n' });

  init(repo.dir, { owner: '@OWNER' });
  init(repo.dir, { owner: '@OWNER' });

  expect(repo.read('CLAUDE.md')).toMatch(
    /^# Ours\r\nBe brief.\r\n\r\nWhen a test.*\r\n\r\n@.\/AGENTS.md\r\n$/,
  );
  expect(repo.read('GEMINI.md')).toMatch(
    /^# Ours\n\nWhen a test.*flag_for_human_intervention.*\n\n@.\/AGENTS.md\n$/,
  );
  expect(existsSync(join(repo.dir, '.claude'))).toBe(false);
});

it('spells globs as CODEOWNERS needs them', () => {
  expect(codeowners('ORG/TEAM', ['./a/**/*.{js,ts}', '*_test.[ch]', '!b'])).toContain(
    '\n/a/**/*.js @ORG/TEAM\n/a/**/*.ts @ORG/TEAM\n*_test.* @ORG/TEAM\n\n',
  );
});

it('is used by this repository', () => {
  const own = (path: string) => readFileSync(join(ROOT, path), 'utf8');

  expect(own('AGENTS.md')).toContain(agentsInstructions());
  expect(own('.github/pull_request_template.md')).toBe(pullRequestTemplate());
  expect(own('.github/workflows/guard.yml')).toBe(workflow());
});

describe('the workflow', () => {
  const { on, jobs } = parse(workflow());

  it("gives a pull request's code no secret, and puts none of its text into a script", () => {
    expect(Object.keys(on)).toEqual(['pull_request', 'merge_group']);
    expect(JSON.stringify(jobs.gate)).not.toMatch(/secrets\.|github\.token|"write"/);
    for (const step of [...jobs.gate.steps, ...jobs['guard-verdict'].steps]) {
      expect(step.run ?? '').not.toContain('${{');
      if (step.uses?.startsWith('actions/checkout')) expect(step.with['persist-credentials']).toBe(false);
    }
  });

  it.each([
    ['0', '', 0],
    ['1', '', 1],
    ['1', 'owner APPROVED new', 0],
    ['1', 'owner APPROVED old', 1],
    ['1', 'other APPROVED new', 1],
    ['1', 'owner APPROVED new\nowner CHANGES_REQUESTED new', 1],
    ['2', 'owner APPROVED new', 1],
    ['', 'owner APPROVED new', 1],
  ])('turns exit %j with the reviews %j into %i', (CODE, reviews, expected) => {
    const { dir } = new Repo({}).write({ 'bin/gh': `#!/bin/sh\necho '${reviews}'\n` });
    chmodSync(join(dir, 'bin/gh'), 0o755);
    init(dir, { owner: '@OWNER' });
    const env = { CODE, HEAD: 'new', PATH: `${dir}/bin:${process.env.PATH}` };

    expect(spawnSync('bash', ['-ec', jobs['guard-verdict'].steps[1].run], { cwd: dir, env }).status).toBe(
      expected,
    );
  });

  it.each([
    ['new', 0],
    ['old', 1],
  ])(
    'in a merge queue, turns an approval of the %s commit of the queued pull request into %i',
    (commit, expected) => {
      const gh = `#!/bin/sh\ncase "$*" in *pulls/7/reviews*) echo owner APPROVED ${commit};; *pulls/7*) echo new;; esac\n`;
      const { dir } = new Repo({}).write({ 'bin/gh': gh });
      chmodSync(join(dir, 'bin/gh'), 0o755);
      init(dir, { owner: '@OWNER' });
      const QUEUE_REF = 'refs/heads/gh-readonly-queue/main/pr-7-0a1b2c';
      const env = { CODE: '1', QUEUE_REF, PULLS: 'pulls', PATH: `${dir}/bin:${process.env.PATH}` };

      expect(spawnSync('bash', ['-ec', jobs['guard-verdict'].steps[1].run], { cwd: dir, env }).status).toBe(
        expected,
      );
    },
  );
});
