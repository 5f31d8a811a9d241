import { Failure } from '../errors/failure';
import { inexactNumber } from '../json/exact-json';
import { Validator } from './class-validator';

const validator = new Validator();
const MAX_SHOWN_LENGTH = 60;

/** Stands for a parameter, header or field that was given more than once (EXACT-2). */
export const REPEATED = Symbol('repeated');

/** A query parameter's or header's one value, from the list of all that were sent. */
export function single(values: unknown): unknown {
  if (!Array.isArray(values)) return values;
  return values.length > 1 ? REPEATED : values[0];
}

export function describeFound(value: unknown): string {
  if (value === undefined) return 'nothing';
  if (value === REPEATED) return 'more than one value';
  const digits = inexactNumber(value);
  if (digits === undefined && typeof value === 'object' && value !== null) {
    return Array.isArray(value) ? 'an array' : 'an object';
  }
  const text = digits ?? JSON.stringify(value);
  const shown = text.length > MAX_SHOWN_LENGTH ? `${text.slice(0, MAX_SHOWN_LENGTH)}…` : text;
  // Cutting can split an emoji; encoding replaces the half that is left.
  return Buffer.from(shown).toString() + (digits === undefined ? '' : ', which cannot be held exactly');
}

/** EXACT-4: the field, what was expected and what was found. */
export const problem = (field: string, expected: string, found: string): string =>
  `${field}: expected ${expected}, found ${found}.`;

export const invalidRequest = (...problems: string[]): Failure =>
  new Failure('invalid-request', problems.join(' '));

/**
 * Fills the fields that `Shape` declares, and no others (INPUT-7), then holds them to its constraints.
 * Nest's ValidationPipe is not used: it does not run on headers, and its error body is not ours.
 */
export function validate<T extends object>(
  Shape: new () => T,
  valueOf: (field: string) => unknown,
  otherProblems: string[] = [],
): T {
  const input = new Shape();
  for (const field of Object.keys(input)) (input as Record<string, unknown>)[field] = valueOf(field);

  const problems = validator
    .validateSync(input)
    .map(({ property, constraints = {}, value }) =>
      problem(property, Object.values(constraints).join(' and '), describeFound(value)),
    );
  if (problems.length + otherProblems.length > 0) throw invalidRequest(...problems, ...otherProblems);
  return input;
}
