import type { Status, TestCase } from './test-case';

/** `pending` and `other` checked nothing, like `skipped`. */
const STATUSES = new Map<string, Status>([
  ['passed', 'passed'],
  ['failed', 'failed'],
  ['skipped', 'skipped'],
  ['pending', 'skipped'],
  ['other', 'skipped'],
]);

const field = (value: unknown, key: string): unknown =>
  typeof value === 'object' && value !== null ? (value as Record<string, unknown>)[key] : undefined;
const isText = (value: unknown): value is string => typeof value === 'string' && value !== '';

function toCase(test: unknown, index: number): TestCase {
  const [name, written, suite, file] = ['name', 'status', 'suite', 'filePath'].map((key) => field(test, key));
  if (typeof name !== 'string') throw new Error(`results.tests[${index}] has no name`);
  const status = isText(written) ? STATUSES.get(written.trim().toLowerCase()) : undefined;
  if (!status) {
    throw new Error(`results.tests[${index}].status must be one of ${[...STATUSES.keys()].join(', ')}`);
  }
  // Older reporters write one suite as a string.
  const within = [suite].flat().filter(isText);
  return { name, within, file: isText(file) ? file : undefined, status, loadFailure: false };
}

/** The cases of a CTRF report, or undefined for JSON of another kind. The summary is ignored: it may lie. */
export function parseCtrf(json: string): TestCase[] | undefined {
  const tests = field(field(JSON.parse(json), 'results'), 'tests');
  return Array.isArray(tests) ? tests.map(toCase) : undefined;
}
