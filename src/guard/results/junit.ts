import { SaxesParser } from 'saxes';
import type { TestCase } from './test-case';

const MAX_XML_DEPTH = 100;

/** XML forbids these, but node:test copies them from failure messages as they are. */
// eslint-disable-next-line no-control-regex
const FORBIDDEN = /[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#(?:x0*1?[\da-f]|0*(?:[12]?\d|3[01]));/gi;
/** As node:test and pytest put it. */
const NOT_STARTED = /^(cancelledByParent|hookFailed| failed on setup)/;
const OTHER_ROOT = new Error('not a test report');

type Attributes = Partial<Record<string, string>>;

/** How gotestsum, node:test, jest-junit and pytest, in that order, name what did not load. */
function isLoadFailure({ name }: TestCase, { message }: Attributes): boolean {
  return (
    name === 'TestMain' ||
    (/\.[cm]?[jt]sx?$/.test(name) && message === 'test failed') ||
    name.includes('Test suite failed to run') ||
    message === 'collection failure'
  );
}

function openCase(attributes: Attributes, suites: string[]): TestCase {
  const { name = '', classname = '', file, status = '' } = attributes;
  // node:test gives every test the class "test".
  const within = [...suites, classname === 'test' ? '' : classname].filter(Boolean);
  const notRun = /^(skipped|disabled|notrun)$/i.test(status);
  return { name, within, file, status: notRun ? 'skipped' : 'passed', loadFailure: false };
}

/**
 * The cases of a JUnit XML report, or undefined for XML of another kind. Totals are ignored, as they may
 * lie, and so are Surefire's `flakyFailure` and `rerunFailure`, which tell of other attempts.
 */
export function parseJUnit(xml: string): TestCase[] | undefined {
  const parser = new SaxesParser();
  const cases: TestCase[] = [];
  const open: string[] = [];
  const suites: string[] = [];
  let declaresEntities = false;

  parser.on('doctype', (doctype) => (declaresEntities = doctype.includes('<!ENTITY')));
  parser.on('opentag', ({ name: tag, attributes }) => {
    const parent = open.at(-1);
    if (parent === undefined && tag !== 'testsuites' && tag !== 'testsuite') throw OTHER_ROOT;
    if (declaresEntities) throw new Error('it declares XML entities, which are never expanded');
    if (open.push(tag) > MAX_XML_DEPTH) throw new Error(`it nests deeper than ${MAX_XML_DEPTH} elements`);

    if (tag === 'testsuite') suites.push(attributes.name ?? '');
    if (tag === 'testcase') cases.push(openCase(attributes, suites));
    const test = cases.at(-1);
    if (parent !== 'testcase' || !test) return;
    if (tag === 'skipped') test.status = 'skipped';
    // A `todo` that fails has both elements, and does not fail the build.
    if ((tag === 'failure' || tag === 'error') && test.status !== 'skipped') {
      test.status = 'failed';
      test.loadFailure = isLoadFailure(test, attributes);
      test.notStarted = NOT_STARTED.test(`${attributes.type ?? ''} ${attributes.message ?? ''}`);
      // pytest lists a failed test a second time when its teardown fails too.
      const repeated =
        attributes.message?.startsWith('failed on teardown') && cases.at(-2)?.name === test.name;
      if (repeated) cases.pop();
    }
  });
  parser.on('closetag', () => {
    if (open.pop() === 'testsuite') suites.pop();
  });

  try {
    parser.write(xml.replace(FORBIDDEN, ' ').trimStart()).close();
  } catch (error) {
    if (error === OTHER_ROOT) return undefined;
    throw error;
  }
  return cases;
}
