// If a checkout's tests import the code of the real checkout, every run tests the same code and agrees.
import { existsSync, lstatSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join, relative, resolve } from 'node:path';
import { isInside, kindOf } from '../../support/files';
import { runProcess } from '../../support/process';
import { git } from '../git';
import { CannotTell } from '../report';
import type { GuardSettings } from '../settings';

const DEPENDENCIES = /(^|\/)(node_modules|site-packages|\.git)(\/|$)/;
const BUILD_OUTPUT = /(^|\/)(dist|build|out|lib|target)(\/classes)?$/;
const SEARCH_PATH = /\b(PYTHONPATH|NODE_PATH)=("[^"]*"|'[^']*'|\S*)/g;
const SITE_PACKAGES = 'import site; print(*site.getsitepackages(), site.getusersitepackages(), sep="\\n")';

interface Checkout {
  dir: string;
  cwd: string;
}

/** The way by which tests reach a place. */
type Way = [what: string, path: string];

const realPath = (path: string): string => (existsSync(path) ? realpathSync(path) : path);
const entriesOf = (folder: string): string[] =>
  kindOf(folder) === 'folder' ? readdirSync(folder).map((name) => join(folder, name)) : [];

const isLink = (path: string): boolean =>
  lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() === true;
const linksIn = (folder: string): Way[] =>
  entriesOf(folder)
    .filter(isLink)
    .map((path) => [`the link ${path}`, path]);

/** The links that git or a command made, and those to workspace packages in a node_modules. */
function links({ dir }: Checkout): Way[] {
  const listed = git(dir, ['ls-files', '-z', '--stage', '--others', '--directory']).split('\0');
  const made = listed.flatMap((entry) =>
    /^$|^1[06]0\d{3} \w+ \d\t/.test(entry) ? [] : resolve(dir, entry.replace(/^120000 \w+ \d\t/, '')),
  );
  const inside = made.flatMap(entriesOf);
  const packages = inside.filter((path) => /\/(node_modules|@[^/]+)$/.test(path)).flatMap(entriesOf);
  return [...made, ...inside, ...packages]
    .filter(isLink)
    .map((path) => [`the link ${relative(dir, path)}`, path]);
}

/** The folders that Python installs into, of the environment that the command names, or else finds. */
async function sitePackages({ cwd }: Checkout, run: string, words: string[]): Promise<string[]> {
  const named = words.flatMap(
    (word) => /^(.+)\/bin\/(python[\d.]*|py\.?test|activate)$/.exec(word)?.[1] ?? [],
  );
  // A script or a Makefile starts the Python on the PATH, unless the checkout has its own.
  const isWrapped =
    !['.venv', 'venv'].some((name) => existsSync(join(cwd, name))) &&
    git(cwd, ['ls-files', '*test*.py']) !== '';
  const python =
    words.find((word) => /^python[\d.]*$/.test(word)) ??
    (isWrapped || words.includes('pytest') ? 'python3' : '');
  if (named.length === 0 && python && !/\b(uv|poetry|pipenv|pdm|hatch) run\b|\bPATH=/.test(run)) {
    const { log, failure } = await runProcess(`${python} -c '${SITE_PACKAGES}'`, { cwd, timeoutMs: 30_000 });
    return failure ? [] : log.trim().split('\n');
  }
  const onPath = words.flatMap((word) => /^PATH=([^:]+)\/bin\b/.exec(word)?.[1] ?? []);
  const environments = named.length > 0 ? named : [...onPath, '.venv', process.env.VIRTUAL_ENV ?? 'venv'];
  return environments
    .flatMap((prefix) => entriesOf(resolve(cwd, prefix, 'lib')))
    .map((lib) => join(lib, 'site-packages'));
}

/** An editable install is a file that lists folders, or a program that maps each package to its folder. */
function editableInstalls(folder: string): Way[] {
  return entriesOf(folder)
    .filter((file) => /(\.pth|\.egg-link|\/_+editable.*\.py)$/.test(file) && kindOf(file) === 'file')
    .flatMap((file) => {
      const text = readFileSync(file, 'utf8');
      const paths = file.endsWith('.py')
        ? [...text.matchAll(/['"](\/[^'"\n]+)\/[^/'"\n]+['"]/g)].map(([, parent = '']) => parent)
        : text.split(/\r?\n/).filter((line) => line.includes('/') && !/^(import|#)/.test(line));
      return paths.map((path): Way => [`the editable install ${file}`, resolve(folder, path)]);
    });
}

/** The folders of the checkout that come first on Python's path, and so outrank an editable install. */
function ownImports({ cwd }: Checkout, run: string, searchPaths: Way[]): string[] {
  const configured = ['pyproject.toml', 'pytest.ini', 'setup.cfg', 'tox.ini']
    .map((name) => join(cwd, name))
    .filter((file) => kindOf(file) === 'file')
    .flatMap(
      (file) => /^pythonpath\s*=(.*)/m.exec(readFileSync(file, 'utf8'))?.[1]?.match(/[\w./-]+/g) ?? [],
    );
  const given = [
    ...configured,
    ...searchPaths.map(([, path]) => path),
    ...(/ -m (pytest|unittest)/.test(run) || existsSync(join(cwd, 'conftest.py')) ? ['.'] : []),
  ];
  return given.map((path) => resolve(cwd, path));
}

/** Throws if the tests in this checkout can be seen to reach the code in `root`. */
export async function refuseSharedCode(
  root: string,
  checkout: Checkout,
  { run }: GuardSettings,
): Promise<void> {
  const { dir, cwd } = checkout;
  const env: NodeJS.ProcessEnv = { ...process.env, GUARD_REPOSITORY: root, PWD: cwd };
  const expand = (text: string): string =>
    text.replace(/["']/g, '').replace(/\$\{?(\w+)\}?/g, (_, name: string) => env[name] ?? '');
  const words = (run.match(/("[^"]*"|'[^']*'|[^\s;&|"'])+/g) ?? []).map(expand);
  const given = Object.fromEntries(
    [...run.matchAll(SEARCH_PATH)].map(([, name = '', value = '']) => [name, expand(value)]),
  );
  const searchPaths = ['PYTHONPATH', 'NODE_PATH'].flatMap((name) =>
    (given[name] ?? env[name] ?? '')
      .split(delimiter)
      .filter(Boolean)
      .map((path): Way => [name, resolve(cwd, path)]),
  );
  const own = ownImports(checkout, run, searchPaths);
  const installs = (await sitePackages(checkout, run, words))
    .flatMap((folder) => [...editableInstalls(folder), ...linksIn(folder)])
    .filter(([, path]) => !own.includes(join(dir, relative(root, realPath(path)))));

  for (const [what, path] of [...links(checkout), ...searchPaths, ...installs]) {
    const real = realPath(path);
    const place = relative(root, real) || '.';
    if (!isInside(real, root) || isInside(real, dirname(dir)) || DEPENDENCIES.test(place)) continue;
    if (!BUILD_OUTPUT.test(place) && git(root, ['--literal-pathspecs', 'ls-files', '--', place]) === '')
      continue;
    throw new CannotTell(
      `The runs share the real checkout's code: ${what} leads to ${real}, so each would test the same code. ` +
        'Let --setup install into the temporary checkout, such as with "npm ci" or a virtual environment of its own.',
    );
  }
}
