import { posix } from 'node:path';
import type { TestCase } from '../results/test-case';
import { changedIndexes, indentOf, unified, type FileDiff } from './file-diff';

const MAX_FILES = 5;
const MAX_LINES = 200;

/** Reports join suites and parameters to a name, so its endings are tried too, the longest first. */
function spellingsOf(name: string): string[] {
  const words = name
    .replace(/[[(].*[\])]$/, '')
    .trim()
    .split(' ');
  const endings = words.map((_, index) => words.slice(index).join(' '));
  return [name, ...endings, name.split('/')[0] ?? ''].filter((spelling) => spelling.length > 2);
}

/** Whether the report names this file, by its path or as a class. */
function isNamedBy({ file, within, name }: TestCase, { before }: FileDiff): boolean {
  if (!before) return false;
  const stem = posix.parse(before.path).name;
  return [file ?? '', name, ...within].some(
    (text) => text.endsWith(before.path) || text.split('.').includes(stem),
  );
}

/** The changed lines from the marks above a test's title to the end of what is indented under it. */
function changesUnder({ lines }: FileDiff, title: number): number[] {
  const indent = indentOf(lines[title]?.text ?? '');
  let [start, end] = [title, title + 1];
  while (lines[start - 1]?.text.trim().startsWith('@')) start--;
  for (let line = lines[end]; line; line = lines[++end]) {
    const replacesTitle = end === title + 1 && line.mark === '+';
    if (line.text !== '' && indentOf(line.text) <= indent && !replacesTitle) break;
  }
  return lines.slice(start, end).flatMap(({ mark }, offset) => (mark === ' ' ? [] : start + offset));
}

function shorten(diff: string): string {
  const lines = diff.split('\n');
  if (lines.length <= MAX_LINES) return diff;
  return [...lines.slice(0, MAX_LINES), `… and ${lines.length - MAX_LINES} more lines`].join('\n');
}

export function diffOfFiles(diffs: FileDiff[]): string {
  const shown = diffs.slice(0, MAX_FILES).map((diff) => shorten(unified(diff)));
  if (diffs.length > MAX_FILES) shown.push(`… and ${diffs.length - MAX_FILES} more files`);
  return shown.join('\n');
}

/** The edit to this test, or else to its file. Reports seldom say where a test is, so it is found by name. */
export function diffOfTest(test: TestCase, diffs: FileDiff[]): string | undefined {
  const named = diffs.filter((diff) => isNamedBy(test, diff));
  for (const spelling of spellingsOf(test.name)) {
    const holders = (named.length > 0 ? named : diffs).flatMap((diff) => {
      const titles = diff.lines.flatMap(({ mark, text }, index) =>
        mark !== '+' && text.includes(spelling) ? index : [],
      );
      return titles.length > 0 ? { diff, edits: titles.flatMap((title) => changesUnder(diff, title)) } : [];
    });
    const holder = holders.find(({ edits }) => edits.length > 0) ?? holders[0];
    if (!holder) continue;
    return shorten(
      unified(holder.diff, holder.edits.length > 0 ? holder.edits : changedIndexes(holder.diff)),
    );
  }
  return named.length > 0 ? diffOfFiles(named) : undefined;
}
