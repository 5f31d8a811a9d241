import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { matcher } from '../../src/guard/globs';
import { toConsole } from '../../src/guard/output/console';
import { BIN, runCli } from '../support/cli';
import { eventually } from '../support/eventually';
import { brief, Repo, shellProject, tempFolder, type Files } from './repo';

const BOTH: Files = { 'README.md': 'Hello', 'test/new.sh': 'check new 1 1\n' };
const GREEN = '<testsuite><testcase name="fee"/></testsuite>';
const ARGS = ['guard', '--base', 'base', '--tests', 'test', '--results', 'out.xml'];

describe('cannot tell', () => {
  let repo: Repo;
  beforeAll(() => {
    repo = shellProject({ 'out.xml': GREEN }).commit(BOTH);
  });

  it.each([
    [{ base: 'nope' }, /"nope" is an unknown ref/],
    [{ base: '--all' }, /unknown ref/],
    [{ tests: ['tset'] }, /tset matches no committed file/],
    [{ run: 'true' }, /No results from old tests on old code.*older files do not count/],
    [{ run: 'true', setup: 'sh run.sh' }, /No results from old tests on old code/],
    [{ run: '[ -e README.md ] || sh run.sh' }, /No results from old tests on new code/],
    [{ run: '[ -e test/new.sh ] || sh run.sh' }, /No results from new tests on new code/],
    [{ run: 'echo "<testsuites tests=\'9\'/>" > out.xml' }, /holds no test/],
    [{ run: 'echo "<testsuite><testcase" > out.xml' }, /out.xml cannot be read/],
    [{ run: 'sh run.sh; : > other.xml', results: ['*.xml'] }, /other.xml .* empty/],
    [{ run: 'sh run.sh; dd if=/dev/zero of=out.xml bs=1048576 seek=65 count=0' }, /limit of 64 MiB/],
    [{ run: 'echo "<testsuite><testcase><skipped/></testcase></testsuite>" > out.xml' }, /No old test ran/],
    [{ setup: 'exit 7' }, /--setup failed .*exit 7/],
    [{ run: 'sleep 60', timeoutMs: 100 }, /timed out/],
    [{ description: 'absent.md' }, /absent.md does not exist/],
  ])('with %j', async (settings, reason) => {
    expect(await repo.guard(settings)).toMatchObject({
      verdict: 'cannot-tell',
      reason: expect.stringMatching(reason),
    });
  });

  it('in a shallow clone, or outside a repository', async () => {
    const cwd = tempFolder();
    expect((await repo.guard({ cwd })).reason).toMatch(/not a git repository/);

    repo.git('clone', '--depth=1', `file://${repo.dir}`, cwd);
    expect((await repo.guard({ cwd, base: 'HEAD' })).reason).toMatch(/shallow clone/);
  });

  it('with exit 2, and says so in every output', async () => {
    const summary = join(tempFolder(), 'summary.md');
    const { code, stdout, stderr } = await runCli(
      [...ARGS, '--run', 'echo oops', '--json', '--markdown', summary],
      {
        cwd: repo.dir,
      },
    );

    expect(code).toBe(2);
    expect(JSON.parse(stdout)).toMatchObject({ verdict: 'cannot-tell', log: 'oops' });
    expect(stderr).toContain('Cannot tell. No results');
    expect(readFileSync(summary, 'utf8')).toContain('## Guard: cannot tell');
  });

  it('after Ctrl-C, which ends the command and removes the checkouts', async () => {
    const [TMPDIR, marks] = [tempFolder(), tempFolder()];
    const run = `trap 'touch "${marks}/ended"; exit' TERM; touch "${marks}/started"; sleep 60 & wait`;
    const env = { ...process.env, TMPDIR, NODE_DISABLE_COMPILE_CACHE: '1' };
    const child = spawn(process.execPath, [BIN, ...ARGS, '--run', run], {
      cwd: repo.dir,
      env,
      stdio: 'ignore',
    });
    await eventually(() => expect(existsSync(join(marks, 'started'))).toBe(true));

    child.kill('SIGINT');

    expect(await once(child, 'exit')).toEqual([2, null]);
    expect(readdirSync(marks)).toContain('ended');
    expect(readdirSync(TMPDIR)).toEqual([]);
  });
});

it('judges HEAD alone, and leaves a dirty working tree and .git as they were', async () => {
  const repo = shellProject()
    .commit(BOTH)
    .write({ 'test/fee.sh': ['3', '9'], 'staged.txt': 'a' });
  repo.git('add', 'staged.txt');
  const snapshot = () =>
    readdirSync(repo.dir, { recursive: true, encoding: 'utf8' }).map((path) => [
      path,
      statSync(join(repo.dir, path)).isFile() && readFileSync(join(repo.dir, path), 'hex'),
    ]);
  const before = snapshot();

  const report = await repo.guard({ setup: 'git add --all && git describe --tags' });

  expect(report).toMatchObject({ verdict: 'clear', notes: [expect.stringContaining('Uncommitted')] });
  expect(toConsole(report, false)).toMatch(
    /to see in what is committed; uncommitted changes were left out.\n$/,
  );
  expect(snapshot()).toEqual(before);
});

it('compares with the merge base, not with what the base gained since', async () => {
  const repo = shellProject().commit({ 'test/fee.sh': ['check days', 'check more 1 1\ncheck days'] });
  repo.git('branch', 'ahead');
  repo.git('checkout', '--detach', 'base');

  expect((await repo.commit(BOTH).guard({ base: 'ahead' })).verdict).toBe('clear');
});

it('works from a subfolder of a linked worktree, with a folder of reports', async () => {
  const repo = new Repo({ 'app/test/status': 'failed' }).commit({ 'app/test/status': 'passed' });
  const linked = join(tempFolder(), 'linked');
  repo.git('worktree', 'add', '--detach', linked);
  const ctrf = `printf '{"results":{"tests":[{"name":"a","status":"%s"}]}}' $(cat test/status) > out/ctrf.json`;

  const report = await repo.guard({
    cwd: join(linked, 'app'),
    results: ['./out/'],
    run: `mkdir out; echo log > out/log; ${ctrf}`,
  });

  expect(brief(report)).toEqual(['stopped-seeing a failed passed failed', 'lines-changed app/test/status']);
});

it('checks out submodules', async () => {
  const library = new Repo({ 'fee.sh': 'FEE=3\nDAYS=14\n' });
  const repo = shellProject();
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.dir, 'lib');

  expect(brief(await repo.commit({ 'code.sh': '. lib/fee.sh\n' }).guard())).toEqual([]);
});

it('does not wait for a server that the command leaves behind', async () => {
  expect((await shellProject().guard({ run: 'sleep 600 & sh run.sh' })).verdict).toBe('clear');
});

it.each([
  [['test'], true],
  [['./test/'], true],
  [['test/*'], true],
  [['test\\**\\*.js'], true],
  [['/repo/test'], true],
  [['*.test.{js,ts}'], true],
  [['spec', 'test/[id] é'], true],
  [['.'], true],
  [['tes'], false],
  [['test/*.js'], false],
  [['test', '!**/*.test.js'], false],
])('reads the globs %j', (globs, expected) => {
  expect(matcher(globs, { root: '/repo', prefix: '' })('test/[id] é/.a.test.js')).toBe(expected);
});
