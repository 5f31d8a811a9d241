import { fieldsOf } from '../../support/values';
import type { Status, TestCase } from './test-case';

/** `pending` and `other` checked nothing, like `skipped`. */
const STATUSES = new Map<string, Status>([
  ['passed', 'passed'],
  ['failed', 'failed'],
  ['skipped', 'skipped'],
  ['pending', 'skipped'],
  ['other', 'skipped'],
]);

const isText = (value: unknown): value is string => typeof value === 'string' && value !== '';

function toCase(test: unknown, index: number): TestCase {
  const { name, status: written, suite, filePath: file } = fieldsOf(test);
  if (typeof name !== 'string') throw new Error(`results.tests[${index}] has no name`);
  const status = isText(written) ? STATUSES.get(written.trim().toLowerCase()) : undefined;
  if (!status) {
    throw new Error(`results.tests[${index}].status must be one of ${[...STATUSES.keys()].join(', ')}`);
  }
  // Older reporters write one suite as a string.
  const within = [suite].flat().filter(isText);
  return { name, within, file: isText(file) ? file : undefined, status };
}

/** The cases of a CTRF report, or undefined for JSON of another kind. The summary is ignored: it may lie. */
export function parseCtrf(json: string): TestCase[] | undefined {
  const { tests } = fieldsOf(fieldsOf(JSON.parse(json)).results);
  return Array.isArray(tests) ? tests.map(toCase) : undefined;
}
