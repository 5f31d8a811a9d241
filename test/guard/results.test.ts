import fc from 'fast-check';
import { parseCtrf } from '../../src/guard/results/ctrf';
import { parseJUnit } from '../../src/guard/results/junit';
import { titleOf, type TestCase } from '../../src/guard/results/test-case';

const listed = (cases?: TestCase[]) => cases?.map((test) => `${titleOf(test)}: ${test.status}`);

describe('JUnit XML', () => {
  it('counts the cases of nested suites, whatever the totals say', () => {
    const xml = `<testsuites failures="0"><testsuite name="a" tests="9"><testsuite name="b">
      <testcase name="1"><error/></testcase></testsuite>
      <testcase name="2"><flakyFailure/><system-out><![CDATA[<failure/>]]></system-out></testcase>
      <testcase name="3"><failure>\x1b[31m &#27; &#x0;</failure><rerunFailure/></testcase>
      <testcase name="4"><skipped type="todo"/><failure/></testcase><!-- <testcase name="5"/> -->
    </testsuite></testsuites>`;

    expect(listed(parseJUnit(xml))).toEqual([
      'a › b › 1: failed',
      'a › 2: passed',
      'a › 3: failed',
      'a › 4: skipped',
    ]);
  });

  it.each([
    ['<!DOCTYPE testsuite [<!ENTITY a "b">]><testsuite name="&a;"/>', /entit/],
    ['<!DOCTYPE testsuite [<!ENTITY a SYSTEM "other.xml">]><testsuite>&a;</testsuite>', /never expanded/],
    ['<testsuite>'.repeat(101), /deeper than 100/],
    ['<testsuite><testcase name="cut off"/>', /unclosed/],
  ])('refuses a dangerous or broken report (%#)', (xml, reason) => {
    expect(() => parseJUnit(xml)).toThrow(reason);
  });

  it.each([']]>', '&#0; &#55296; &nbsp;', 'a & b', '\0', 'a < b', '<!-- a -- b -->'])(
    'reads past %j in a failure',
    (text) => {
      const xml = `<testsuite><testcase name="1"><failure>${text}</failure></testcase><testcase name="2;"/></testsuite>`;

      expect(listed(parseJUnit(xml))).toEqual(['1: failed', '2;: passed']);
    },
  );

  it.each([
    ['pytest', 'tests.a', 'test_a', ['', '', '<failure/>'], ['failed']],
    ['pytest', 'tests.a', 'test_a', ['', '', '<error message="failed on teardown"/>'], ['failed']],
    ['pytest', 'tests.a', 'test_a', ['<skipped/><error/>'], ['failed']],
    ['pytest', 'tests.a', 'test_a', ['<error/><skipped/>'], ['failed']],
    ['x/a', 'x/a', 'TestA', ['<failure/>', ''], ['passed']],
    ['shop.ATest', 'shop.ATest', 'a()', ['<failure/>', '<failure/>'], ['failed']],
    ['shop.ATest', 'shop.ATest', '[1] 5', ['<failure/>', ''], ['failed', 'passed']],
    ['a', 'test', 'same', ['<failure/>', ''], ['failed', 'passed']],
  ])('tells attempts from tests in the suite %s (%#)', (suite, classname, name, bodies, statuses) => {
    const cases = bodies.map(
      (body) => `<testcase classname="${classname}" name="${name}">${body}</testcase>`,
    );

    expect(
      parseJUnit(`<testsuite name="${suite}">${cases.join('')}</testsuite>`)?.map(({ status }) => status),
    ).toEqual(statuses);
  });

  it.each([
    ['Gradle Test Executor 1', 'failed to execute tests', ''],
    ['shop.ATest', 'classMethod', ''],
    ['vitest unhandled errors', 'Error: lost', ''],
    ['pytest', 'internal', 'internal error'],
    ['fee', '&quot;after all&quot; hook for &quot;a&quot;', ''],
  ])('takes the failure of %s, %s for no test', (classname, name, message) => {
    const xml = `<testsuite name="${classname}"><testcase classname="${classname}" name="${name}"><error message="${message}"/></testcase></testsuite>`;

    expect(parseJUnit(xml)).toMatchObject([{ status: 'failed', standIn: { scope: expect.any(String) } }]);
  });

  it('reads an outcome that only an attribute tells', () => {
    const xml =
      '<testsuite><testcase name="1" status="fail"/><testcase name="2" status="notrun"/></testsuite>';

    expect(listed(parseJUnit(xml))).toEqual(['1: failed', '2: skipped']);
  });

  it('reads a report between lines that a command printed', () => {
    expect(
      listed(
        parseJUnit(
          '> node --test\n<?xml version="1.0"?><testsuite><testcase name="a < b"/></testsuite>\nDone',
        ),
      ),
    ).toEqual(['a < b: passed']);
  });

  it('reads back any name', () => {
    const escape = (text: string) => text.replace(/[<&"]/g, (character) => `&#${character.charCodeAt(0)};`);
    fc.assert(
      fc.property(fc.string({ unit: 'grapheme' }), (name) => {
        expect(parseJUnit(`<testsuite><testcase name="${escape(name)}"/></testsuite>`)?.[0]?.name).toBe(name);
      }),
      { seed: 1 },
    );
  });
});

describe('CTRF', () => {
  const report = (tests: unknown) => JSON.stringify({ results: { summary: { failed: 0 }, tests } });

  it('reads the tests, whatever the summary says', () => {
    const tests = [
      { name: '1', status: 'failed', suite: ['a', 'b'] },
      { name: '2', status: 'pending', suite: 'a' },
      { name: '3', status: 'passed' },
    ];

    expect(listed(parseCtrf(report(tests)))).toEqual(['a › b › 1: failed', 'a › 2: skipped', '3: passed']);
  });

  it('never takes an unknown status for a pass', () => {
    const status = fc.jsonValue().filter((value) => value !== 'passed');
    fc.assert(
      fc.property(status, (status) => {
        expect(() => parseCtrf(report([{ name: 'a', status }]))).toThrow('tests[0].status must be');
      }),
      { seed: 1 },
    );
  });
});

it('passes over XML and JSON of other kinds', () => {
  expect([parseJUnit('<project/>'), parseCtrf('{"name":"a"}')]).toEqual([undefined, undefined]);
});
