import { isDeepStrictEqual } from 'node:util';
import { counted } from '../../support/text';
import type { Finding } from '../report';
import { yamlOf } from '../yaml';
import { disarmingLines } from './disarming-lines';
import { unified, type FileDiff, type Line } from './file-diff';
import { harmlessImports } from './imports';
import { apartFromLayout } from './layout';
import { languageOf } from './tokens';

/** In prose and data, words such as "return" do nothing. */
const NOT_A_PROGRAM = /\.(md|txt|rst|json|ya?ml|xml|csv|html|snap)$/i;

/** We cannot parse these, and their indentation means nothing. */
const FREE_FORM = /\.(sh|rb|rs|cs|php|c|cc|cpp|swift|groovy|scala|sql|xml)$/;

/** The last item of a list gains a comma when another is added after it. */
function gainedComma(lines: Line[], index: number): boolean {
  const withComma = `${lines[index]?.text ?? ''},`;
  return lines[index + 1]?.mark === '+' && lines[index + 1]?.text === withComma;
}

/** The old lines that the new file lacks, and the lines to judge its additions by. */
function editsOf(oldPath: string, path: string, lines: Line[]): { removed: number[]; lines: Line[] } {
  const changed = lines.flatMap(({ mark, text }, index) =>
    mark === '-' && text !== '' && !gainedComma(lines, index) ? index : [],
  );
  const imports = changed.length > 0 ? harmlessImports(lines, oldPath, path) : undefined;
  const removed = changed.filter((index) => !imports?.has(index));
  if (removed.length === 0) return { removed, lines };

  const before = lines.flatMap(({ mark, text }, index) => (mark === '+' || imports?.has(index) ? [] : text));
  const after = lines.flatMap(({ mark, text }) => (mark === '-' ? [] : text));
  const language = languageOf(path);
  const laidOut = language && apartFromLayout(before, after, language);
  if (laidOut) return { removed: [], lines: laidOut };
  const meaningOf = (texts: string[]): unknown => {
    if (FREE_FORM.test(path)) return texts.map((text) => text.trim()).filter(Boolean);
    return /\.(ya?ml|json)$/.test(path) ? yamlOf(texts.join('\n')) : undefined;
  };
  const old = meaningOf(before);
  return old && isDeepStrictEqual(old, meaningOf(after)) ? { removed: [], lines: [] } : { removed, lines };
}

/** Each of these lines with the whole edit that it is part of. */
function wholeEdits(lines: Line[], indexes: number[]): number[] {
  const all = new Set<number>();
  for (const index of indexes) {
    for (let at = index; !all.has(at) && (lines[at]?.mark ?? ' ') !== ' '; at++) all.add(at);
  }
  return [...all];
}

/** What happened to the old lines of a test or spec, which a status need not show. */
export function lineFindings(diff: FileDiff): Finding[] {
  const { before, after } = diff;
  const path = (after ?? before)?.path;
  if (path === undefined || diff.lines.length === 0) return [];
  const { removed, lines } = after
    ? editsOf(before?.path ?? path, path, diff.lines)
    : { removed: [], lines: diff.lines };
  const finding = (kind: Finding['kind'], why: string, indexes: number[]): Finding[] => [
    { kind, subject: path, why, diff: unified({ ...diff, lines }, wholeEdits(lines, indexes)) },
  ];
  if (!after) return finding('file-deleted', 'The file was deleted, or moved out of the tests.', [0]);

  const disarming = NOT_A_PROGRAM.test(after.path) ? [] : disarmingLines(lines);
  if (removed.length > 0) {
    const why = `${counted(removed.length, 'line')} changed or removed. A loosened assertion can keep its status.`;
    return finding('lines-changed', why, [...removed, ...disarming]);
  }
  if (disarming.length === 0) return [];
  return finding(
    'lines-disarm',
    'Added lines may keep an existing test from checking what it checked.',
    disarming,
  );
}
