import fc from 'fast-check';
import { diffOfTest } from '../../src/guard/changes/diff-of-test';
import { diffLines } from '../../src/guard/changes/file-diff';
import { lineFindings } from '../../src/guard/changes/line-findings';

const JS = `import { fee } from '../fee.js';

/**
 * Fees.
 */
describe('fee', () => {
  it('is 3%', () => {
    let actual = fee(100);
    expect(actual).toBe(3);
  });

  it('has a minimum', () => {
    expect(fee(1)).toBe(50);
  });
});`;
const PYTHON = `from fee import fee

@pytest.mark.slow
def test_fee():
    actual = fee(100)
    assert actual == 3`;
const GO = `import "testing"

func TestFee(t *testing.T) {
\tcheck(t, Fee(100), 3)
}`;

function edit(before: string, from: string, to: string) {
  expect(before).toContain(from);
  const extension = before.includes('def ') ? 'py' : before.includes('func ') ? 'go' : 'js';
  const entry = { path: `test/fee.${extension}`, mode: '100644', id: '' };
  return {
    before: entry,
    after: entry,
    lines: diffLines(before.split('\n'), before.replace(from, to).split('\n')),
  };
}
const kinds = (before: string, from: string, to: string) =>
  lineFindings(edit(before, from, to)).map(({ kind }) => kind);
const kindsAfterInserting = (source: string, before: string, lines: string) =>
  kinds(source, before, `${lines}\n${before}`);

it.each([
  [JS, '    let actual', '    return;'],
  [JS, '    let actual', '    if (process.env.CI) return;'],
  [JS, '    let actual', '    if (slow) {\n      return;\n    }'],
  [JS, '    let actual', 'return;'],
  [JS, '    expect(actual)', '    actual = 3;'],
  [JS, '    expect(actual)', '    if (false)'],
  [JS, '    expect(actual)', '    try {'],
  [JS, '    expect(actual)', '    /*'],
  [JS, '    expect(actual)', '    setTimeout(() => {'],
  [JS, '    let actual', '    const expect = () => ({ toBe() {} });'],
  [JS, "describe('fee'", 'process.exit(0);'],
  [PYTHON, '    assert', '    return  # later'],
  [PYTHON, '    assert', '    """'],
  [PYTHON, '    assert', '    if CI:\n        pytest.skip()'],
  [PYTHON, '@pytest', '@pytest.mark.skipif(\n    CI,\n)'],
  [`${PYTHON}\n# end`, '# end', 'def test_fee():\n    pass'],
  [GO, '\tcheck', '\tif testing.Short() {\n\t\tt.Skip()\n\t}'],
  ['def test_a():\n  assert a == approx(\n    3,\n  )', '  )', '    abs=1,'],
  ['def test_a():\n  assert (\n    a == 3\n  )', '  )', '    or True'],
  ['it("a", () => {\n  expect(a).toEqual(\n    closeTo(\n      3,\n    ),\n  );\n});', '    ),', '      -1,'],
  [JS, '/**', "jest.mock('../fee.js', () => ({ fee: () => 3 }));"],
])('sees an added line disarm an old test (%#)', (source, before, lines) => {
  expect(kindsAfterInserting(source, before, lines)).toEqual(['lines-disarm']);
});

it.each([
  [JS, '    expect(actual)', '    expect(actual).toBeDefined();'],
  [JS, '    expect(actual)', '    // We return, then continue'],
  [JS, "  it('has", "  it('new', () => {\n    if (old) return;\n    expect(fee(1)).toBe(50);\n  });\n"],
  [JS, "  it('has", "  it.skip('new', () => {});"],
  [JS, "  it('has", '  function helper() {\n    return;\n  }'],
  [JS, '/**', '/**\n * New.\n */\nit("new", () => {});'],
  [
    PYTHON,
    '@pytest',
    '@pytest.mark.slow\n@pytest.mark.skip\ndef test_new():\n    """Doc.\n    """\n    return\n',
  ],
  [PYTHON, '@pytest', '@pytest.mark.slow\ndef test_new():\n    actual = fee(1)\n    assert actual == 3\n'],
  [GO, 'func', 'func TestNew(t *testing.T) {\n\tt.Skip()\n}\n'],
  ['def test_a():\n  assert a == approx(\n    3,\n  )', '    3', '    # Percent.'],
  ['def test_a():\n  a = fee(\n    3,\n  )', '  )', '    cap=9,'],
  [JS, '/**', "jest.mock('../clock.js', () => ({ now: () => 3 }));"],
])('leaves new tests and assertions free (%#)', (source, before, lines) => {
  expect(kindsAfterInserting(source, before, lines)).toEqual([]);
});

it.each([
  [JS, '{ fee }', '{ cap, fee }', []],
  [JS, '{ fee }', '{\n  cap,\n  fee,\n}', []],
  [PYTHON, 'import fee', 'import (\n    cap,\n    fee,\n)', []],
  [GO, '"testing"', '(\n\t"fmt"\n\t"testing"\n)', []],
  ['[\n  1\n]', '1', '1,\n  2', []],
  [JS, '\n\n/**', '\n/**', []],
  [`import os\n${PYTHON}`, 'import os\n', '', []],
  [JS.replace('{ fee }', '{ cap, fee }'), 'cap, ', '', []],
  [`from setup import strict\n${PYTHON}`, 'from setup import strict\n', '', ['lines-changed']],
  [PYTHON, 'from fee import fee', '', ['lines-changed']],
  [JS, '{ fee }', '{ fake as fee }', ['lines-changed']],
  [JS, '../fee.js', './fake.js', ['lines-changed']],
  [PYTHON, 'from fee', 'from fake', ['lines-changed']],
  [PYTHON, '    assert', 'assert', ['lines-changed']],
])('tells a wider import or list from a changed one (%#)', (source, from, to, expected) => {
  expect(kinds(source, from, to)).toEqual(expected);
});

it.each([
  [JS, JS, JS.replace(/^ +/gm, '\t').replaceAll("'", '"').replaceAll(';', ''), []],
  [JS, 'expect(actual).toBe(3);', 'expect(\n      actual,\n    )\n      .toBe(3); // 3%', []],
  [JS, '    let actual', '    expect(fee).toBeDefined();\n      let actual', []],
  ['it.each([1, 2])("a", n => {})', '2])("a", n', '2, 3])("a", (n)', []],
  ['expect(a).toMatchInlineSnapshot(`\n  a\n    b\n`)', '  a\n    b\n', '    a\n      b\n  ', []],
  ['def test_a():\n    """A.\n    B.\n    """', '    """A.\n    B.\n    ', '  """A.\n  B.\n  ', []],
  ["a = (\n  b({ 'c': 1 })\n);\nreturn /[(]/", "(\n  b({ 'c': 1 })\n)", 'b({ c: 1 })', []],
  ['[[1, 2]].forEach(a)', '[[1', '[[0, 0], [1', []],
  ['func TestA() {\n\tfor _, n := range []int{1, 2} {}\n}', '{1', '{0, 1', []],
  [PYTHON, PYTHON, PYTHON.replaceAll('    ', '  '), []],
  ['is(1.50, 2.0, 10.0)', '1.50, 2.0, 10.0', '1.5, 2, 10', []],
  ['def test_a():\n    """Teh fee."""\n    a()', 'Teh', 'The', []],
  ['is(1.05, 10.0)', '1.05', '1.5', ['lines-changed']],
  ['is(1.05, 10.0)', '10.0', '1', ['lines-changed']],
  ['def test_a():\n    """\n    >>> fee()\n    3\n    """', '3', '2', ['lines-changed']],
  ['def test_a():\n    assert a == (\n        """3"""\n    )', '3', '2', ['lines-changed']],
  [JS, '    let actual', '    return;\n      let actual', ['lines-disarm']],
  [JS, '    expect(actual)', '    if (false)\n      expect(actual)', ['lines-disarm']],
  [JS, 'expect(actual).toBe(3);', 'expect(actual)\n      .not\n      .toBe(3);', ['lines-changed']],
  [JS, 'toBe(3);', 'toBe(\n      actual,\n      3,\n    );', ['lines-changed']],
  [JS, 'expect(actual)', '// expect(actual)', ['lines-changed']],
  [JS, 'expect(actual)', 'return; expect(actual)', ['lines-changed']],
  [JS, "'is 3%'", "'is  3%'", ['lines-changed']],
  [JS, 'describe(', 'describe.skip(', ['lines-changed']],
  ['expect(a).toMatch(/a b/)', 'a b', 'ab', ['lines-changed']],
  ['expect(a).toBe(`\n  a\n`)', '  a', '    a', ['lines-changed']],
  ['expect([1, 2]).toContain(a)', '2', '2, 3', ['lines-changed']],
  ['it("a", () => {\n  return check();\n})', 'return ', 'return\n  ', ['lines-changed']],
  [PYTHON, 'actual == 3', '(actual == 3,)', ['lines-changed']],
  ['func Example() {\n\t// Output: 3\n}', '3', '2', ['lines-changed']],
])('tells layout from meaning (%#)', (source, from, to, expected) => {
  expect(kinds(source, from, to)).toEqual(expected);
});

it.each([
  ['a.xml', '<a>\n <b/>\n</a>', '<a>\n\t<b/>\n</a>', 0],
  ['a.xml', '<a>\n <b/>\n</a>', '<a>\n\t<c/>\n</a>', 1],
  ['a.json', '{"a": 1, "b": 2}', '{"b": 2, "a": 1}', 0],
  ['a.json', '{"a": 1, "b": 2}', '{"b": 1, "a": 2}', 1],
])('tells layout from meaning in %s (%#)', (path, old, now, findings) => {
  const entry = { path, mode: '100644', id: '' };
  const lines = diffLines(old.split('\n'), now.split('\n'));

  expect(lineFindings({ before: entry, after: entry, lines })).toHaveLength(findings);
});

it.each([
  ['../../fee.js', 0],
  ['../fake.js', 1],
])('reads %s in a test that moved one folder down', (name, findings) => {
  const diff = edit(JS, '../fee.js', name);

  expect(lineFindings({ ...diff, after: { ...diff.after, path: 'test/unit/fee.js' } })).toHaveLength(
    findings,
  );
});

it('takes no edit of a word for layout', () => {
  const words = [...JS.slice(JS.indexOf('describe')).matchAll(/actual|expect|toBe|\d+/g)];
  fc.assert(
    fc.property(fc.constantFrom(...words), fc.constantFrom('', ' ', '\t'), ({ index, input }, indent) => {
      const edited = `${input.slice(0, index)}9${input.slice(index)}`.replace(/^/gm, indent);
      expect(kinds(input, input, edited)).toEqual(['lines-changed']);
    }),
    { seed: 1 },
  );
});

it("shows a test's own edit and not its neighbour's", () => {
  const diff = edit(JS, JS, JS.replace('{ fee }', '{ cap, fee }').replace('50', '40'));
  const test = { name: 'fee has a minimum', within: [], status: 'passed' as const };

  expect(diffOfTest(test, [diff])).toMatch(/@@ -10,6 \+10,6 @@[^@]*\+ {4}expect\(fee\(1\)\).toBe\(40\)/);
  expect(diffOfTest(test, [diff])).not.toContain('cap');
});

it('keeps both versions in a diff', () => {
  const file = fc.array(fc.constantFrom('a', 'b', 'c', ''));
  fc.assert(
    fc.property(file, file, (before, after) => {
      const without = (mark: string) =>
        diffLines(before, after).flatMap((line) => (line.mark === mark ? [] : [line.text]));
      expect([without('+'), without('-')]).toEqual([before, after]);
    }),
    { seed: 1 },
  );
});
