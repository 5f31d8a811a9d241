import { Failure } from '../../errors/failure';
import { inexactNumber } from './exact-json';

const MAX_SHOWN_LENGTH = 60;

/** Stands for a parameter, header or field that was given more than once (EXACT-2). */
export const REPEATED = Symbol('repeated');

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
