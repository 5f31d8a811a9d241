import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { init } from '../../src/guard/practices/init';
import { agentsInstructions, codeowners, pullRequestTemplate } from '../../src/guard/practices/templates';
import { workflow } from '../../src/guard/practices/workflow';
import { ROOT, runCli } from '../support/cli';
import { Repo } from './repo';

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
    expect(Object.keys(on)).toEqual(['pull_request']);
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
});
