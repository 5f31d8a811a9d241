// What each runner means by a <testcase>: some are attempts at one test, and some are no test at all.
import { groupBy } from '../../support/values';
import { keyOf, type Status, type TestCase } from './test-case';

export type Attributes = Partial<Record<string, string>>;

/** A <testcase> as it was written. */
export interface Listed {
  name: string;
  classname: string;
  file?: string;
  /** The elements around it, outermost first. */
  root: Attributes;
  suites: Attributes[];
  status: Status;
  /** Of its failure. */
  message?: string;
}

type Runner = 'node' | 'jest' | 'vitest' | 'pytest' | 'go' | 'surefire' | 'gradle' | 'unknown';

const SCRIPT_PATH = /^(\/.*|\S+)\.[cm]?[jt]sx?$/;
const JAVA_CLASS = /^([a-z_]\w*\.)*[A-Z][\w$]*$/;
/** Go, Jest and Mocha. */
const HOOK = /^TestMain$|Test execution failure: could be caused by|"(before|after) (all|each)" hook/;
/** Surefire, old and new, then Gradle with JUnit 5 and 4. */
const JAVA_STAND_IN = /^(|initializationError|executionError|classMethod)$/;

function runnerOf({ name, classname, root, suites }: Listed): Runner {
  const suite = suites.at(-1) ?? {};
  if (root.name === 'jest tests') return 'jest';
  if (root.name === 'vitest tests' || (SCRIPT_PATH.test(classname) && suite.name === classname))
    return 'vitest';
  if (root.name === 'pytest tests' || suite.name === 'pytest') return 'pytest';
  if (classname === 'test') return 'node';
  if (/^(Test|Example|Fuzz)\S*$/.test(name) && [suite.name, ''].includes(classname)) return 'go';
  if (suite['xsi:noNamespaceSchemaLocation']?.includes('surefire')) return 'surefire';
  return JAVA_CLASS.test(classname) ? 'gradle' : 'unknown';
}

function standInOf(listed: Listed, runner: Runner, suiteNames: Set<string>): TestCase['standIn'] {
  const { name, classname, file, suites, status, message } = listed;
  const suite = suites.at(-1)?.name ?? '';
  // node:test lists a file that failed or ran no test. Before Node 24, no test says which file it is in.
  if (runner === 'node' && suites.length === 0 && SCRIPT_PATH.test(name)) {
    return { scope: file ?? (status === 'failed' ? '' : undefined) };
  }
  if (status !== 'failed') return undefined;
  if (message === 'collection failure') return { scope: classname || name };
  if (HOOK.test(name)) return { scope: suite };
  if (`${classname} ${name}`.includes('Test suite failed to run')) return {};
  // The run itself failed, as Gradle, pytest and later versions of Vitest say it.
  if (
    name === 'failed to execute tests' ||
    message === 'internal error' ||
    suite === 'vitest unhandled errors'
  )
    return { scope: '' };
  const isJava = runner === 'surefire' || runner === 'gradle';
  if (isJava && JAVA_STAND_IN.test(name)) return { scope: classname };
  const isFileOrSuite = name === classname || suiteNames.has(`${classname} > ${name}`);
  return isFileOrSuite && (runner === 'vitest' || isJava) ? { scope: classname } : undefined;
}

/** One status from all the attempts at a test. */
function outcomeOf(attempts: TestCase[], runner: Runner): Status {
  // pytest lists a failed attempt as an empty case, and a failed teardown as a case of its own.
  const listsFailedAttempts = runner === 'go' || runner === 'gradle';
  const order: Status[] = listsFailedAttempts ? ['passed', 'failed'] : ['failed', 'skipped'];
  const outcome = order.find((wanted) => attempts.some(({ status }) => status === wanted));
  return outcome ?? attempts[0]?.status ?? 'skipped';
}

/** Where a name is an identifier, no two tests share it. Gradle's `[1] 5` leaves out the method, so it is none. */
const isIdentifier = (name: string, runner: Runner): boolean =>
  runner === 'gradle' ? /^[\w$]+\(\)$/.test(name) : ['pytest', 'go', 'surefire'].includes(runner);

export function testsOf(all: Listed[]): TestCase[] {
  // Vitest joins a test's suites to its name.
  const suiteNames = new Set(
    all.flatMap(({ classname, name }) =>
      [...name.matchAll(/ > /g)].map(({ index }) => `${classname} > ${name.slice(0, index)}`),
    ),
  );
  const cases = all.map((listed, index) => {
    const { name, classname, file, suites, status } = listed;
    const runner = runnerOf(listed);
    const within = [...suites.map((suite) => suite.name ?? ''), runner === 'node' ? '' : classname].filter(
      Boolean,
    );
    const standIn = standInOf(listed, runner, suiteNames);
    const listedOnce = runner === 'node' || runner === 'jest' || runner === 'vitest';
    const test: TestCase = { name, within, file, status, standIn, listedOnce };
    return { test, runner, id: isIdentifier(name, runner) ? keyOf(test) : index };
  });
  return [...groupBy(cases, ({ id }) => id).values()].flatMap((group) => {
    const attempts = group.map(({ test }) => test);
    return group.slice(0, 1).map(({ test, runner }) => ({ ...test, status: outcomeOf(attempts, runner) }));
  });
}
