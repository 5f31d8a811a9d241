// Fixtures, snapshots and helpers hold expectations too, whether or not --tests names them.
import { posix } from 'node:path';
import { SUBMODULE, type ChangedFile, type Entry } from '../changes/changed-files';
import { languageOf } from '../changes/tokens';
import { readBlobs } from '../git';
import type { Repository } from '../repository';
import { readerOf, SCRIPT_FILE } from './configuration';
import type { Harness } from './harness';
import { FIXTURE_FOLDER, linesAbout, mentionTest, PROGRAM, type Mention } from './mentions';

const DATA =
  /\.(json[l5c]?|ndjson|ya?ml|[ct]sv|txt|xml|toml|ini|properties|out|dat|bin|png|pdf|gz|zip|xlsx|parquet)$|(^|\/)(data|samples?|cases|vectors)\/.*\./i;
const EXPECTED = /(^|[/._-])(expected|golden|approved|snap|fixtures?)([._-][^/]*)?$/i;
const MANIFEST =
  /(^|\/)([tj]sconfig.*\.json|.*lock\.(json|yaml)|(requirements|constraints).*\.txt|version\.\w+)$|^\.github\/|src\/main\//i;
const TEST_CODE =
  /(^|\/)(_*(tests?|specs?|testing|test[-_]?(utils?|helpers?|support|lib|kit)|testFixtures)_*(\/|\.\w+$)|conftest\.py$|test_[^/]*$|setupTests\.|(jest|vitest|test)[.-]setup\.|\.env\.test)|[._](test|spec)\.\w+$/i;
/** Runners find a test by such a name, in whichever folder. */
const TEST_NAME = /[.-](test|spec)\.[cm]?[jt]sx?$|(^|\/)test_\w*\.py$|_test\.(py|go)$|(^|\/)__tests__\//;
const HELPER =
  /(^|\/)_*(helpers?|support|factor(y|ies)|mocks?|stubs?|fakes?|matchers|assert\w*)_*(\/|\.\w+$)/i;
const SOURCE = /(^|\/)(src|lib|app|pkg|internal|cmd)\//;
const TOOLING = /^(scripts?|tools?|docs?|examples?|bench\w*)\//;
const ASSERTS =
  /\bassert\.\w*[eE]qual\(|\bexpect\(.*\)\.to|assert['")]*\.\w+ *= |\bexpect\.extend|^(import|from) (pytest|unittest)\b|^def pytest_|\b(def|function) (assert|expect|check)\w*\(.*\b(expected|want)\b/m;

/** Among the code, it takes more to tell a helper: a test library, or a comparison and nothing else. */
const TEST_LIBRARY = /["'](node:test|vitest|@jest\/globals|chai)["']|\btesting\.TB?\b/;
const onlyAsserts = (text: string): boolean =>
  /\bassert\b.{0,200}(==|[eE]qual\()/.test(text) && !/\b(return|yield) [^\s;]|\bclass \w/.test(text);

/** A file of any kind is a fixture if a test speaks of it so. */
const AS_EXPECTATION = /snapshot|golden|fixture|expected|\bwant\b/i;

const isFixture = (path: string): boolean =>
  EXPECTED.test(path) ||
  path
    .split('/')
    .slice(0, -1)
    .some((name) => FIXTURE_FOLDER.test(name));
const isTestCode = (path: string): boolean => TEST_CODE.test(path) || (isFixture(path) && !SOURCE.test(path));
const isData = (path: string): boolean => DATA.test(path) || isFixture(path) || isTestCode(path);
const stemOf = (path: string): string => posix.basename(path).replace(/^test_|(_test|Test)?\..*/g, '');

/** Runners load these by their place, with no test naming them. */
function isFoundByRunner(path: string, oldTests: string[]): boolean {
  const hasTest = (folder: string, kind: RegExp): boolean =>
    oldTests.some((test) => test.startsWith(folder) && kind.test(test));
  const [, python] = /^(.*\/|)(conftest|sitecustomize|usercustomize|pytest)\.py$/.exec(path) ?? [];
  if (python !== undefined) return hasTest(python, /\.py$/);
  const [, java] = /^(.*\/|)src\/test(Fixtures)?\/(?!.*(Tests?|IT)\.\w+$)/.exec(path) ?? [];
  if (java !== undefined && hasTest(java, /\.(java|kt)$/)) return true;
  if (TEST_NAME.test(path) && PROGRAM.test(path))
    return oldTests.some((test) => languageOf(test) === languageOf(path));
  if (/(^|\/)__mocks__\//.test(path)) return hasTest('', SCRIPT_FILE);
  return (
    /\.(snap|snapshot|ambr|approved\.\w+)$/.test(path) &&
    oldTests.some((test) => stemOf(test) === stemOf(path))
  );
}

/** The files that may be support, by their name and place, or by the assertions in them. */
function candidatesAmong(
  root: string,
  entries: Entry[],
  oldPaths: Set<string>,
  oldTests: string[],
): string[] {
  const tested = new Set(oldTests.filter((test) => /test|spec/i.test(posix.basename(test))).map(stemOf));
  const programs = entries.filter(
    ({ path }) => PROGRAM.test(path) && oldPaths.has(path) && (isTestCode(path) || !tested.has(stemOf(path))),
  );
  const blobs = readBlobs(
    root,
    programs.map(({ id }) => id),
  );
  const isHelper = ({ path, id }: Entry): boolean => {
    const text = blobs.get(id)?.toString() ?? '';
    if (isTestCode(path) || isFixture(path) || TEST_LIBRARY.test(text)) return true;
    // Go names no file that it imports, so nothing would show that the code uses this one too.
    if (path.endsWith('.go')) return false;
    return onlyAsserts(text) || (!SOURCE.test(path) && (HELPER.test(path) || ASSERTS.test(text)));
  };
  const others = entries.filter(({ path }) => !PROGRAM.test(path) && !/README[^/]*$/i.test(path));
  return [...programs.filter(isHelper), ...others].map(({ path }) => path);
}

/** The changed files that old tests depend on, and the code does not. */
export function testSupport(
  { root, mergeBase, head }: Omit<Repository, 'prefix'>,
  files: ChangedFile[],
  oldTests: string[],
  { preloaded }: Harness,
): Set<string> {
  const entries = files.flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
  const oldPaths = new Set(files.flatMap(({ before }) => before?.path ?? []));
  const found = new Set(
    entries.map(({ path }) => path).filter((path) => preloaded.has(path) || isFoundByRunner(path, oldTests)),
  );
  const rest = entries.filter(
    ({ path, mode }) => mode !== SUBMODULE && !found.has(path) && !readerOf(path) && !MANIFEST.test(path),
  );
  const candidates = [...new Set(candidatesAmong(root, rest, oldPaths, oldTests))];
  const oldLines = linesAbout(root, mergeBase, candidates);
  const newLines = linesAbout(
    root,
    head,
    candidates.filter((path) => !oldPaths.has(path)),
  );

  const testSide = new Set([...oldTests, ...preloaded]);
  const isByTests = ({ reader }: Mention): boolean => testSide.has(reader) || isTestCode(reader);
  // A helper that only tests use reads its files for them.
  const helpers = [
    ...new Set(oldLines.filter((line) => !isByTests(line)).map(({ reader }) => reader)),
  ].filter((path) => HELPER.test(path) && !SOURCE.test(path));
  const helperLines = linesAbout(root, mergeBase, helpers);
  for (const path of helpers) {
    const users = helperLines.filter(mentionTest(path));
    if (users.length > 0 && users.every(isByTests)) testSide.add(path);
  }

  const isByCode = (line: Mention): boolean => !isByTests(line) && !TOOLING.test(line.reader);
  const [testLines, oldCode, newCode] = [
    oldLines.filter(isByTests),
    oldLines.filter(isByCode),
    newLines.filter(isByCode),
  ];
  const expectations = testLines.filter(({ line }) => AS_EXPECTATION.test(line));
  const read = candidates.filter((path) => {
    const mentions = mentionTest(path);
    // Go's tests use the helpers of a package without naming their files.
    const isGoHelper = path.endsWith('.go') && (isTestCode(path) || !isFixture(path));
    const lines = PROGRAM.test(path) || isData(path) ? testLines : expectations;
    if (!isGoHelper && !lines.some(mentions)) return false;
    if (!oldPaths.has(path)) return !newCode.some(mentions);
    return (isFixture(path) && !PROGRAM.test(path)) || !oldCode.some(mentions);
  });
  return new Set([...found, ...read]);
}
