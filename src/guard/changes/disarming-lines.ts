import { escapeRegExp } from '../../support/escape';
import { indentOf, type Line } from './file-diff';

// Added lines can switch an old test off and leave it green. No parser covers every language, so these
// patterns go by indentation, and name only what has little other use in a test that already exists.

const CONTROL_FLOW = /^\}?\s*(if|else|elif|unless|try|catch|except|finally|with|for|while)\b|^\{$/;
const EARLY_EXIT =
  /(^|[{;:)]\s*|\belse\s+)(return(\s+(true|True|None|null|nil|undefined|done\(\)|Promise\.resolve\(\)))?|continue|break)\s*(;|\}|$|\/\/|#|if\b|unless\b)/;
const INLINE_FUNCTION = /=>|->|\b(function|func|def|void)\b/;
const SKIP_CALL =
  /\b(pytest\.(skip|xfail|importorskip)|skipTest|(t|this|ctx|context)\.([sS]kip(f|Now)?|todo)|assume(True|False|That)|jest\.retryTimes|(process|sys|os|System)\._?[eE]xit)\(/;
const SKIP_MARK = /^(@|#\[)[\w.]*(skip|xfail|expectedFailure|disabled|ignore|enabled|flaky|retry)/i;
const ANNOTATION = /^(@|#\[)/;
const WRAPPER =
  /^((try|if|unless)\b.*[{:]|if\s*\(.*\)|with\b.*\b(suppress|raises)\b.*:|(set(Timeout|Immediate)|go func)\(.*\{|\.not)$/;
const ASSIGNMENT = /^([A-Za-z_$][\w$]*)\s*=[^=>].*[^,]$/;
const NEW_ASSERT =
  /^((const|let|var)\s+|(self|global|globalThis)\.)?(assert([A-Z]\w*)?|expect)(\.\w+)*\s*=(?!=|.*\b(require|import)\()/;
/** These overrule the results of a whole run, wherever they stand. */
const OVERRULES =
  /^([\w.()]+\.(exitstatus|exitCode)\s*=\s*(0|[\w.]+\.OK)\b|[\w.()]+\.outcome\s*=\s*['"](passed|skipped)|process\.on(ce)?\(['"]exit['"].*(exitCode\s*=\s*|exit\()0)/;
const ASSERTION = /\b(assert|expect)/;
const ALTERNATIVE = /^(\|\||or\b|\?\?)/;
const MOCK = /^(?:jest|vi)\.(?:mock|doMock)\(['"](\.[^'"]*)['"],/;
const PYTHON_TEST = /^(?:async def|def|class) ([tT]est\w*)/;

/** The new version of a file, without blank lines. */
interface Row {
  index: number;
  code: string;
  indent: number;
  added: boolean;
  parent?: Row;
  next?: Row;
}

function rowsOf(lines: Line[]): Row[] {
  const rows: Row[] = [];
  lines.forEach(({ mark, text }, index) => {
    if (mark === '-' || text === '') return;
    const row: Row = { index, code: text.trim(), indent: indentOf(text), added: mark === '+' };
    const previous = rows.at(-1);
    if (previous) previous.next = row;
    row.parent = previous;
    while (row.parent && row.parent.indent >= row.indent) row.parent = row.parent.parent;
    rows.push(row);
  });
  return rows;
}

/** The old lines that come after an added one in the same old function, and that it can therefore affect. */
function oldLinesAfter(row: Row): Row[] {
  let { parent } = row;
  while (parent && CONTROL_FLOW.test(parent.code)) parent = parent.parent;
  if (parent?.added) return [];
  const after: Row[] = [];
  for (let next = row.next; next && next.indent > (parent?.indent ?? -1); next = next.next) {
    if (!next.added) after.push(next);
  }
  return after;
}

function leavesEarly(row: Row): boolean {
  const exits = (EARLY_EXIT.test(row.code) || SKIP_CALL.test(row.code)) && !INLINE_FUNCTION.test(row.code);
  return exits && !/^(\/\/|#|\*)/.test(row.code) && oldLinesAfter(row).length > 0;
}

function marksOldTest(row: Row): boolean {
  if (!SKIP_MARK.test(row.code)) return false;
  let { next } = row;
  while (next && (ANNOTATION.test(next.code) || next.indent > row.indent || next.code === ')'))
    next = next.next;
  return next?.added === false;
}

/** `actual = 30`, just before the old line that checks `actual`. */
function overwritesValue(row: Row, rows: Row[]): boolean {
  const name = ASSIGNMENT.exec(row.code)?.[1];
  if (!name) return false;
  const word = `(?<![\\w$.])${escapeRegExp(name)}(?![\\w$])`;
  const [assigned, used] = [new RegExp(`${word}\\s*:?=[^=]`), new RegExp(word)];
  const nextUse = oldLinesAfter(row).find(({ code }) => used.test(code));
  if (!nextUse || assigned.test(nextUse.code)) return false;
  return rows.some(
    (old) => !old.added && old.index < row.index && old.parent === row.parent && assigned.test(old.code),
  );
}

/** A tolerance or an alternative, on a line of its own inside an old assertion. */
function loosensAssertion(row: Row): boolean {
  for (let { parent } = row; parent && !parent.added; parent = parent.parent) {
    const isInside = parent.code.endsWith('(') || (parent === row.parent && ALTERNATIVE.test(row.code));
    if (!isInside) return false;
    if (ASSERTION.test(parent.code)) return !/^(\/\/|#|\/?\*)/.test(row.code);
  }
  return false;
}

/** Old tests that imported this module now get the mock instead. */
function replacesOldImport(row: Row, rows: Row[]): boolean {
  const name = row.parent?.added ? undefined : MOCK.exec(row.code)?.[1];
  if (!name) return false;
  return rows.some((old) => !old.added && old.code.replaceAll('"', "'").includes(`'${name}'`));
}

/** In Python, a second test with the same name silently replaces the first. */
function replacesOldTest(row: Row, rows: Row[]): boolean {
  const name = PYTHON_TEST.exec(row.code)?.[1];
  if (!name) return false;
  return rows.some(
    (old) => !old.added && old.parent === row.parent && PYTHON_TEST.exec(old.code)?.[1] === name,
  );
}

/** The added lines that open a comment, or a string, around old lines. */
function commentOpeners(rows: Row[]): Row[] {
  const openers: Row[] = [];
  let open: Row | undefined;
  for (const row of rows) {
    // Old lines that start with a star were in a comment already.
    if (!row.added && open && !row.code.startsWith('*')) openers.push(open);
    if (!row.added) open = undefined;
    else if (/(^|\s)\/\*(?!.*\*\/)/.test(row.code)) open = row;
    else if (row.code.includes('*/')) open = undefined;
    else if (row.code.split(/"""|'''/).length % 2 === 0) open = open ? undefined : row;
  }
  return openers;
}

/** The indexes of added lines that may keep an old test from checking what it checked. */
export function disarmingLines(lines: Line[]): number[] {
  const rows = rowsOf(lines);
  const isNewFile = rows.every(({ added }) => added);
  const disarms = (row: Row): boolean =>
    leavesEarly(row) ||
    marksOldTest(row) ||
    (WRAPPER.test(row.code) && row.next?.added === false) ||
    (NEW_ASSERT.test(row.code) && oldLinesAfter(row).length > 0) ||
    overwritesValue(row, rows) ||
    loosensAssertion(row) ||
    replacesOldImport(row, rows) ||
    replacesOldTest(row, rows);
  return [
    ...rows.filter((row) => row.added && (OVERRULES.test(row.code) || (!isNewFile && disarms(row)))),
    ...commentOpeners(rows),
  ].map(({ index }) => index);
}
