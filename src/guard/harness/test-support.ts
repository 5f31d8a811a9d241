// Fixtures, snapshots and helpers hold expectations too, whether or not --tests names them.
import { posix } from 'node:path';
import { decodeText } from '../../support/files';
import { SUBMODULE, type ChangedFile, type Entry } from '../changes/changed-files';
import { readBlobs } from '../git';
import type { Repository } from '../repository';
import { readerOf, SCRIPT_FILE } from './configuration';
import type { Harness } from './harness';
import { FIXTURE_FOLDER, linesAbout, mentionTest, PROGRAM } from './mentions';

const DATA = /\.(json[l5c]?|ndjson|ya?ml|[ct]sv|txt|xml|toml|properties|out)$/i;
const EXPECTED = /(^|[/._-])(expected|golden|approved|snap|fixtures?)([._-][^/]*)?$/i;
const MANIFEST =
  /(^|\/)([tj]sconfig.*\.json|.*lock\.(json|yaml)|(requirements|constraints).*\.txt|version\.\w+)$|^\.github\/|src\/main\//i;
const TEST_CODE =
  /(^|\/)(_*(tests?|specs?|testing|test[-_]?(utils?|helpers?|support|lib|kit)|testFixtures)_*(\/|\.\w+$)|conftest\.py$|test_[^/]*$|setupTests\.|(jest|vitest|test)[.-]setup\.)|[._](test|spec)\.\w+$/i;
const HELPER =
  /(^|\/)_*(helpers?|support|factor(y|ies)|mocks?|stubs?|fakes?|matchers|assert\w*)_*(\/|\.\w+$)/i;
const SOURCE = /(^|\/)(src|lib|app|pkg|internal|cmd)\//;
const TOOLING = /^(scripts?|tools?|docs?|examples?|bench\w*)\//;
const ASSERTS =
  /["'](node:test|vitest|@jest\/globals|chai)["']|\bassert\.\w*[eE]qual\(|\bexpect\(.*\)\.to|^(import|from) (pytest|unittest)\b/m;

const isFixture = (path: string): boolean =>
  EXPECTED.test(path) ||
  path
    .split('/')
    .slice(0, -1)
    .some((name) => FIXTURE_FOLDER.test(name));
const isTestCode = (path: string): boolean => TEST_CODE.test(path) || (isFixture(path) && !SOURCE.test(path));
const stemOf = (path: string): string => posix.basename(path).replace(/^test_|(_test|Test)?\..*/g, '');

/** Runners load these by their place, with no test naming them. */
function isFoundByRunner(path: string, oldTests: string[]): boolean {
  const hasTest = (folder: string, kind: RegExp): boolean =>
    oldTests.some((test) => test.startsWith(folder) && kind.test(test));
  const [, python] = /^(.*\/|)(conftest|sitecustomize|usercustomize|pytest)\.py$/.exec(path) ?? [];
  if (python !== undefined) return hasTest(python, /\.py$/);
  const [, java] = /^(.*\/|)src\/test(Fixtures)?\/(?!.*(Tests?|IT)\.\w+$)/.exec(path) ?? [];
  if (java !== undefined && hasTest(java, /\.(java|kt)$/)) return true;
  if (/(^|\/)__mocks__\//.test(path)) return hasTest('', SCRIPT_FILE);
  return (
    /\.(snap|snapshot|ambr|approved\.\w+)$/.test(path) &&
    oldTests.some((test) => stemOf(test) === stemOf(path))
  );
}

/** The changed files that old tests depend on, and the code does not. */
export function testSupport(
  { root, mergeBase, head }: Omit<Repository, 'prefix'>,
  files: ChangedFile[],
  oldTests: string[],
  harness: Harness,
): Set<string> {
  const entries = files.flatMap(({ before, after }): Entry[] =>
    [before ?? [], after?.path === before?.path ? [] : (after ?? [])].flat(),
  );
  const found = entries
    .map(({ path }) => path)
    .filter((path) => harness.preloaded.has(path) || isFoundByRunner(path, oldTests));

  const tested = new Set(oldTests.filter((test) => /test|spec/i.test(posix.basename(test))).map(stemOf));
  const oldPaths = new Set(files.map(({ before }) => before?.path));
  const rest = entries.filter(
    ({ path, mode }) =>
      mode !== SUBMODULE && !found.includes(path) && !readerOf(path) && !MANIFEST.test(path),
  );
  const programs = rest.filter(
    ({ path }) => PROGRAM.test(path) && oldPaths.has(path) && (isTestCode(path) || !tested.has(stemOf(path))),
  );
  const blobs = readBlobs(
    root,
    programs.map(({ id }) => id),
  );
  const isHelper = ({ path, id }: Entry): boolean =>
    isTestCode(path) ||
    isFixture(path) ||
    (!SOURCE.test(path) && (HELPER.test(path) || ASSERTS.test(decodeText(blobs.get(id) ?? Buffer.alloc(0)))));
  const data = rest.filter(
    ({ path }) =>
      !PROGRAM.test(path) &&
      !/README/i.test(posix.basename(path)) &&
      (DATA.test(path) || isFixture(path) || isTestCode(path)),
  );
  const candidates = [...programs.filter(isHelper), ...data].map(({ path }) => path);

  const tests = new Set(oldTests);
  const isKnownTest = (path: string): boolean =>
    tests.has(path) || harness.preloaded.has(path) || isTestCode(path);
  const oldLines = linesAbout(root, mergeBase, candidates);
  // A helper that only tests use reads its files for them.
  const helpers = [...new Set(oldLines.map(({ reader }) => reader))].filter(
    (path) => HELPER.test(path) && !SOURCE.test(path) && !isKnownTest(path),
  );
  const helperLines = linesAbout(root, mergeBase, helpers);
  const ofTests = helpers.filter((path) => {
    const users = helperLines.filter(mentionTest(path));
    return users.length > 0 && users.every(({ reader }) => isKnownTest(reader));
  });
  const isTestSide = (path: string): boolean => isKnownTest(path) || ofTests.includes(path);
  const newLines = linesAbout(
    root,
    head,
    candidates.filter((path) => !oldPaths.has(path)),
  );
  const [testLines, codeLines] = [true, false].map((side) =>
    oldLines.filter(({ reader }) => isTestSide(reader) === side),
  );
  const read = candidates.filter((path) => {
    const mentions = mentionTest(path);
    // Go's tests use the helpers of a package without naming their files.
    const isGoHelper = path.endsWith('.go') && isTestCode(path) && !path.endsWith('_test.go');
    if (!isGoHelper && !testLines?.some(mentions)) return false;
    const code = (oldPaths.has(path) ? codeLines : newLines)?.filter(
      ({ reader }) => !isTestSide(reader) && !TOOLING.test(reader),
    );
    return (oldPaths.has(path) && isFixture(path) && !PROGRAM.test(path)) || !code?.some(mentions);
  });
  return new Set([...found, ...read]);
}
