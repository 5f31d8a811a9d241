import { SaxesParser } from 'saxes';
import { testsOf, type Attributes, type Listed } from './runners';
import type { Status, TestCase } from './test-case';

const MAX_XML_DEPTH = 100;
const OTHER_ROOT = new Error('not a test report');

/** Runners copy a failure's words without escaping all that XML forbids. None of these can hide an element. */
const HARMLESS =
  /: (disallowed character|the string "\]\]>".*|malformed (comment|character entity)|undefined entity|text data outside of root node|duplicate attribute: .*)\.$/;
const BARE_AMPERSAND = /&(?!(#\d+|#x[\da-fA-F]+|[a-zA-Z]\w*);)/g;
const BARE_BRACKET = /<(?![\p{L}_/!?])/gu;
/** A report that was piped into its file may follow other output. */
export const JUNIT_START = /<(\?xml|!DOCTYPE|testsuites?)[\s/>]/;

/** A few runners tell the outcome in an attribute. */
function statusOf(attribute: string): Status {
  if (/^(fail(ed|ure)?|error)$/i.test(attribute)) return 'failed';
  return /^(skipped|disabled|notrun)$/i.test(attribute) ? 'skipped' : 'passed';
}

/**
 * The cases of a JUnit XML report, or undefined for XML of another kind. Totals are ignored, as they may
 * lie, and so are `flakyFailure` and `rerunFailure`, which tell of other attempts.
 */
export function parseJUnit(xml: string): TestCase[] | undefined {
  const parser = new SaxesParser();
  const cases: Listed[] = [];
  const open: string[] = [];
  let suites: Attributes[] = [];
  let root: Attributes = {};
  let [declaresEntities, isTodo] = [false, false];

  parser.on('error', (error) => {
    if (!HARMLESS.test(error.message)) throw error;
  });
  parser.on('doctype', (doctype) => (declaresEntities = doctype.includes('<!ENTITY')));
  parser.on('opentag', ({ name: tag, attributes }) => {
    const parent = open.at(-1);
    if (parent === undefined && tag !== 'testsuites' && tag !== 'testsuite') throw OTHER_ROOT;
    if (declaresEntities) throw new Error('it declares XML entities, which are never expanded');
    if (open.push(tag) > MAX_XML_DEPTH) throw new Error(`it nests deeper than ${MAX_XML_DEPTH} elements`);

    const { name = '', classname = '', file, status = '', type, message } = attributes as Attributes;
    if (parent === undefined) root = attributes;
    if (tag === 'testsuite') suites = [...suites, attributes];
    if (tag === 'testcase') {
      cases.push({ name, classname, file, root, suites, status: statusOf(status) });
      isTodo = false;
    }
    const test = cases.at(-1);
    if (parent !== 'testcase' || !test) return;
    // A failure fails the build even in a skipped test, as in its teardown. Only that of a `todo` does not.
    isTodo ||= tag === 'skipped' && type === 'todo';
    if (isTodo || (tag === 'skipped' && test.status !== 'failed')) test.status = 'skipped';
    else if (tag === 'failure' || tag === 'error') Object.assign(test, { status: 'failed', message });
  });
  parser.on('closetag', () => {
    if (open.pop() === 'testsuite') suites = suites.slice(0, -1);
  });

  try {
    const report = xml.startsWith('<') ? xml : xml.slice(Math.max(0, xml.search(JUNIT_START)));
    parser.write(report.replace(BARE_AMPERSAND, '&amp;').replace(BARE_BRACKET, '&lt;')).close();
  } catch (error) {
    if (error === OTHER_ROOT) return undefined;
    throw error;
  }
  return testsOf(cases);
}
