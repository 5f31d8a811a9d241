import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { shellProject, type Repo } from './repo';

const SITE = '.venv/lib/python3.12/site-packages';
const link = (name: string) => ({ setup: `ln -s "$GUARD_REPOSITORY/${name}" .` });
let repo: Repo;

beforeAll(() => {
  repo = shellProject({ '.gitignore': 'node_modules\n.venv\n.env\ndist\nvendor', 'src/fee/index.js': '' });
  repo.write({ '.env': '', 'dist/fee.js': '', 'vendor/node_modules/.pnpm/a/index.js': '' });
  repo.write({ [`${SITE}/__editable__.fee.pth`]: `${repo.dir}/src\n` });
  mkdirSync(join(repo.dir, 'node_modules/@shop'), { recursive: true });
  symlinkSync('../../src/fee', join(repo.dir, 'node_modules/@shop/fee'));
  symlinkSync('.pnpm/a', join(repo.dir, 'vendor/node_modules/a'));
});

it.each([
  [link('node_modules'), /the link node_modules\/@shop\/fee leads to .*src\/fee/],
  [link('dist'), /the link dist/],
  [{ setup: 'rm -r src; ln -s "$GUARD_REPOSITORY/src" .' }, /the link src/],
  [link('.venv'), /the editable install .*fee.pth/],
  [{ run: ': "$GUARD_REPOSITORY/.venv/bin/python" -m pytest; sh run.sh' }, /the editable install/],
  [{ run: 'PYTHONPATH="$GUARD_REPOSITORY/src" sh run.sh' }, /PYTHONPATH leads to/],
])('cannot tell when %j shares the code', async (settings, reason) => {
  expect(await repo.guard(settings)).toMatchObject({
    verdict: 'cannot-tell',
    reason: expect.stringMatching(reason),
  });
});

it.each([
  link('vendor/node_modules'),
  link('.env'),
  { setup: 'cp -a "$GUARD_REPOSITORY/node_modules" .' },
  { ...link('.venv'), run: 'PYTHONPATH=src sh run.sh' },
])('goes on when %j shares none', async (settings) => {
  const { reason, verdict } = await repo.guard(settings);

  expect(reason ?? verdict).toBe('clear');
});
