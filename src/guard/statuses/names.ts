// The parts of a test's name that can change while the test stays the same.
import { groupBy } from '../../support/values';
import { keyOf, type TestCase } from '../results/test-case';

/** A row's position as pytest, Go, Surefire, Gradle and JUnit's repetitions write it. */
const POSITIONS = [
  /(?<=[[-][A-Za-z_]\w{0,60}?)\d+(?=[-\]])|_\d+(?=\]$)/g,
  /#\d\d+(?=\/|$)/g,
  /(?<=\)\[)\d+(?=\])|(?<=^\[)\d+(?=\])|(?<=repetition )\d+ of \d+/g,
];
const NUMBER = /\d+/g;
const MAX_NUMBERS = 5;

/** A UUID, a time, or a long id. */
const GENERATED =
  /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|\d{4}-\d\d-\d\d[T _]\d\d:\d\d[\d:.]*|0x[\da-f]{6,}|@[\da-f]{6,}|\d{10,}|[\da-f]{16,}/gi;
const WORD = /[\p{L}\p{N}]+/gu;

/** Jest repeats the name as the class. */
const renamed = (test: TestCase, name: string): string =>
  keyOf({ ...test, name, within: test.within.filter((part) => part !== test.name) });

/** The numbers with which an author counts rows, as in `case 0`, `case 1`: their offsets in each test's name. */
function counters(cases: TestCase[]): Map<TestCase, number[]> {
  const numbers = cases.flatMap((test) =>
    [...test.name.matchAll(NUMBER)]
      .slice(0, MAX_NUMBERS)
      .map(({ 0: digits, index }, nth) => ({ test, index, nth, value: Number(digits) })),
  );
  // The names of a table's rows agree up to the counter, or in all but their numbers.
  const series = [
    ...groupBy(numbers, ({ test, index }) => renamed(test, test.name.slice(0, index))).values(),
    ...groupBy(numbers, ({ test, nth }) => renamed(test, test.name.replace(NUMBER, `#${nth}`))).values(),
  ];
  const offsets = new Map<TestCase, number[]>();
  for (const rows of series) {
    const values = rows.map(({ value }) => value).sort((a, b) => a - b);
    if (values.some((value, n) => value !== n + (values[0] === 0 ? 0 : 1))) continue;
    for (const { test, index } of rows) offsets.set(test, [...(offsets.get(test) ?? []), index]);
  }
  return offsets;
}

/** Groups the tests whose names differ only in a row's position. */
export function byTable(cases: TestCase[]): Map<string, TestCase[]> {
  const offsets = counters(cases);
  return groupBy(cases, (test) => {
    const name = POSITIONS.reduce((left, position) => left.replace(position, ''), test.name);
    const isCounter = (offset: number): boolean =>
      name === test.name && offsets.get(test)?.includes(offset) === true;
    return renamed(
      test,
      name.replace(NUMBER, (digits, offset: number) => (isCounter(offset) ? '' : digits)),
    );
  });
}

export const withoutGeneratedIds = (test: TestCase): string => keyOf(test).replace(GENERATED, '#');

/** Learns, from two runs of the same files, which names differ in each run and which words in them stay. */
export class VaryingNames {
  readonly tests = new Set<TestCase>();
  private readonly steadyWords = new Set<string>();

  learn(first: TestCase[], second: TestCase[]): void {
    const keys = new Set(second.map(keyOf));
    const wordsOf = (cases: TestCase[]): string[] => cases.flatMap((test) => keyOf(test).match(WORD) ?? []);
    const words = new Set(wordsOf(second));
    for (const test of first) if (!keys.has(keyOf(test))) this.tests.add(test);
    for (const word of wordsOf(first)) if (words.has(word) && !/\d/.test(word)) this.steadyWords.add(word);
  }

  readonly keyOf = (test: TestCase): string =>
    keyOf(test)
      .replace(WORD, (word) => (this.steadyWords.has(word) ? word : '#'))
      .replace(/#[^\p{L}\0]*/gu, '#');
}
