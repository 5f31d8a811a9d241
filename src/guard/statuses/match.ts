import { groupBy } from '../../support/values';
import type { Seen } from '../report';
import { keyOf, type TestCase } from '../results/test-case';

/** A test file's old and new path. */
export type Move = [from: string, to: string];

/** Tests that share a name pair by position; if their number changed, equal statuses pair first. */
function pair(known: TestCase[], found: TestCase[]): (TestCase | undefined)[] {
  if (known.length === found.length) return found;
  const left = [...found];
  const take = (index: number): TestCase | undefined => (index < 0 ? undefined : left.splice(index, 1)[0]);
  const equals = known.map(({ status }) => take(left.findIndex((test) => test.status === status)));
  return equals.map((test) => test ?? left.shift());
}

/** What another run says of each known test. A test in a file that moved is followed by its name. */
export function statusesIn(known: TestCase[], cases: TestCase[], moves: Move[] = []): Map<TestCase, Seen> {
  const seen = new Map<TestCase, Seen>();
  const match = (tests: TestCase[], among: TestCase[], key: (test: TestCase) => string): void => {
    const found = groupBy(among, key);
    for (const [shared, group] of groupBy(tests, key)) {
      const partners = pair(group, found.get(shared) ?? []);
      group.forEach((test, index) => seen.set(test, partners[index]?.status ?? 'gone'));
    }
  };
  match(known, cases, keyOf);
  if (moves.length === 0) return seen;

  const knownKeys = new Set(known.map(keyOf));
  match(
    known.filter((test) => seen.get(test) === 'gone'),
    cases.filter((test) => !knownKeys.has(keyOf(test))),
    ({ name }) => moves.reduce((moved, [from, to]) => moved.replace(to, () => from), name),
  );
  return seen;
}

/** Go fails a test when one of its subtests fails. These are the names that only new subtests failed. */
export function failedByNewSubtests(known: TestCase[], cases: TestCase[]): Set<string> {
  const knownKeys = new Set(known.map(keyOf));
  const parents = cases
    .filter((test) => test.status === 'failed' && !knownKeys.has(keyOf(test)))
    .flatMap((test) =>
      [...test.name.matchAll(/\//g)].map(({ index }) => keyOf({ ...test, name: test.name.slice(0, index) })),
    );
  return new Set(parents);
}
