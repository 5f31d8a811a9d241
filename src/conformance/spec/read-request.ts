// What the specs make of a request: its validated input, or the rule that it breaks.
import { type Fields, isRecord, parseJson, show } from '../json';
import type { Request } from '../stage/request';
import type { Input, Operation } from './operations';
import { schemaErrors } from './schema';

export interface Reading {
  /** The known parameters and fields, with their types. */
  input: Fields;
  /** The names of the query parameters and body fields that must be ignored (INPUT-7). */
  unknown: string[];
  problem?: { rule: string; text: string };
  /** Core lets a service either refuse it with 400 or work on it. */
  mayRefuse: boolean;
}

const JSON_MEDIA_TYPE = /^application\/json(\s*;\s*charset=utf-8)?$/;
const FREE_SPELLING = /^([+-]\d+|0\d+)$/;
const LARGEST_INT32 = 2 ** 31 - 1;

function ruleBroken({ in: place, schema }: Input, keyword: string): string {
  if (schema.format === 'date') return 'INPUT-5';
  if (place !== 'body' && schema.type === 'integer') return 'INPUT-6';
  return keyword === 'type' ? 'INPUT-3' : 'INPUT-4';
}

/** "Left free", and EXACT-2, which lets a service refuse an integer that it cannot hold. */
function isLeftFree({ in: place }: Input, given: unknown, value: unknown): boolean {
  if (typeof value === 'string') return place === 'body' && value.trim() === '';
  if (typeof value !== 'number') return false;
  return (
    (place === 'body' && value < 1) ||
    value > LARGEST_INT32 ||
    (typeof given === 'string' && FREE_SPELLING.test(given))
  );
}

function readBody(request: Request, reading: Reading): Fields {
  const body = parseJson(request.body);
  const mediaType = request.headers['content-type'];
  if (!JSON_MEDIA_TYPE.test(mediaType ?? '')) {
    reading.problem = { rule: 'INPUT-2', text: `the media type is ${mediaType ?? 'missing'}` };
  } else if (!isRecord(body)) {
    reading.problem = { rule: 'INPUT-2', text: 'the body is not one JSON object' };
  }
  return isRecord(body) ? body : {};
}

export function readRequest(operation: Operation, request: Request): Reading {
  const reading: Reading = { input: {}, unknown: [], mayRefuse: false };
  const body = operation.hasBody ? readBody(request, reading) : {};
  const places = { body, query: request.query, path: request.path, header: request.headers };

  for (const input of operation.inputs) {
    const { name, schema } = input;
    const given = places[input.in][input.in === 'header' ? name.toLowerCase() : name];
    if (given === undefined) {
      if (input.required) reading.problem ??= { rule: 'INPUT-3', text: `${name} is missing` };
      continue;
    }
    const isDigits = input.in !== 'body' && typeof given === 'string' && /^[+-]?\d+$/.test(given);
    const value = schema.type === 'integer' && isDigits ? Number(given) : given;
    const [error] = schemaErrors(schema, value);
    if (error) {
      const text = `${name} ${error.message ?? 'is invalid'}, and is ${show(given)}`;
      reading.problem ??= { rule: ruleBroken(input, error.keyword), text };
    }
    reading.input[name] = value;
    reading.mayRefuse ||= isLeftFree(input, given, value);
  }

  const { 'from-date': from, 'to-date': to } = reading.input;
  if (typeof from === 'string' && typeof to === 'string' && from > to) {
    reading.problem ??= { rule: 'INPUT-5', text: 'from-date is after to-date' };
  }
  reading.unknown = (['query', 'body'] as const).flatMap((place) =>
    Object.keys(places[place]).filter(
      (name) => !operation.inputs.some((input) => input.in === place && input.name === name),
    ),
  );
  return reading;
}
