// A formatter touches every line and changes nothing. So does a new row in a table that fits on one line.
import type { Line } from './file-diff';
import { statementsOf, type Item, type Part } from './syntax';
import type { Language } from './tokens';

const MAX_STEPS = 2_000_000;
const TABLE = /parametrize|each|source|params|cases|rows|table|examples|tests|\b(for|range)\b/i;
const ASSERTION = /assert|expect/i;
const SUITE = /^(describe|suite|context) \($/;

const headOf = (parts: Part[]): string => parts.map(({ text }) => text).join(' ');

const linesOf = (items: Item[]): number[] =>
  items.flatMap(({ parts }) => parts.flatMap(({ line, items: inner = [] }) => [line, ...linesOf(inner)]));

/** `describe('fee', () => { ... })` only groups the tests in it. */
function withoutSuites(items: Item[]): Item[] {
  return items.flatMap((item) => {
    const [title, body, more] =
      item.parts.length === 2 && SUITE.test(headOf(item.parts)) ? (item.parts[1]?.items ?? []) : [];
    const isPlain =
      title?.parts.length === 1 &&
      body &&
      !more &&
      /^(async )?(\( = >|function \() \{$/.test(headOf(body.parts));
    return isPlain ? withoutSuites(body.parts.at(-1)?.items ?? []) : item;
  });
}

/** A line on which an annotation ends is no part of the meaning. */
function withAnnotationsApart(items: Item[]): Item[] {
  return items.flatMap(({ parts, hasComma }) => {
    const length = parts[2]?.text === '(' ? 3 : 2;
    if (parts[0]?.text !== '@' || parts.length <= length) return { parts, hasComma };
    return [
      { parts: parts.slice(0, length), hasComma: false },
      ...withAnnotationsApart([{ parts: parts.slice(length), hasComma }]),
    ];
  });
}

class Comparison {
  private steps = 0;
  /** The statements and rows that the old file lacks. */
  readonly added: Item[] = [];

  constructor(private readonly language: Language) {}

  /** Whether the old items are all there, in their order, and whatever is between them may be added. */
  holds(old: Item[], now: Item[], mayAdd: (item: Item, next?: Item) => boolean, statement?: string): boolean {
    let next = 0;
    for (const [index, item] of now.entries()) {
      const [wanted, count] = [old[next], this.added.length];
      if (wanted && this.isSame(wanted, item, statement)) {
        next++;
        continue;
      }
      if (!mayAdd(item, now[index + 1])) return false;
      this.added.length = count;
      this.added.push(item);
    }
    return next === old.length;
  }

  holdsBlock(old: Item[], now: Item[], isRow = false): boolean {
    const flat = (items: Item[]): Item[] => withoutSuites(withAnnotationsApart(items));
    // A statement that shares a line with an old one would pass unread.
    const mayAdd = (item: Item, next = item): boolean =>
      isRow || [item, next].every(({ parts }) => parts[0]?.startsLine);
    return this.holds(flat(old), flat(now), mayAdd);
  }

  /** `statement` is what stands before these items in their statement. */
  private isSame(old: Item, now: Item, statement = ''): boolean {
    if (old.parts.length !== now.parts.length) return false;
    return now.parts.every((part, index) => {
      const was = old.parts[index];
      if (was?.text !== part.text || ++this.steps > MAX_STEPS) return false;
      if (!part.items || !was.items) return true;
      const loop = now.parts[index + 2]?.text === 'forEach' ? ' each' : '';
      return this.holdsBracket(
        was.items,
        part,
        now.parts.slice(Math.max(0, index - 20), index),
        statement + loop,
      );
    });
  }

  private holdsBracket(old: Item[], { text, items = [] }: Part, before: Part[], outer: string): boolean {
    const statement = `${outer} ${headOf(before)}`;
    const hasRows = text === '[' && items.every(({ parts }) => parts.at(-1)?.items);
    const isTable =
      this.language === 'json' ||
      ((hasRows || TABLE.test(statement)) && !ASSERTION.test(statement) && items[0]?.hasComma === true);
    if (text === '{') return this.holdsBlock(old, items, isTable);
    const last = before.at(-1)?.text ?? 'in';
    if (text === '(' && !/^(in|of|=)$/.test(last)) {
      // In Python, a comma makes a tuple of one value, and a tuple is always true.
      const becameTuple = last === 'assert' && old[0]?.hasComma !== items[0]?.hasComma;
      return !becameTuple && this.holds(old, items, () => false, statement);
    }
    const mayAdd = ({ parts }: Item): boolean =>
      isTable || (parts[0]?.startsLine === true && !ASSERTION.test(statement));
    // The values in a row are what it expects, so a row is no table itself.
    return this.holds(old, items, mayAdd, 'expect');
  }
}

/**
 * The new file, with only its new statements and rows marked as added, if it still says all that the old one
 * said. Otherwise undefined.
 */
export function apartFromLayout(before: string[], after: string[], language: Language): Line[] | undefined {
  const [old, now] = [before, after].map((lines) => statementsOf(lines.join('\n'), language));
  const comparison = new Comparison(language);
  if (!old || !now || !comparison.holdsBlock(old, now)) return undefined;
  const added = new Set(linesOf(comparison.added.filter(({ parts }) => parts[0]?.startsLine)));
  const code = new Set(linesOf(now));
  // Comments and long strings are blanked: they are known to hide nothing.
  return after.map((text, line) => ({
    mark: added.has(line) ? '+' : ' ',
    text: code.has(line) ? text.replace(/"""|'''/g, '"') : '',
  }));
}
