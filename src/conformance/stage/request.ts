import type { Fields } from '../json';
import { isAddedInput } from '../spec/additions';
import type { Operation } from '../spec/operations';
import { breach } from '../spec/schema';

export const SEARCH = 'GET /findAvailableProducts';
export const ORDERS = 'GET /orders';
export const MONITOR = 'GET /monitor/{id}';
export const HEALTH = 'GET /health';
export const READY = 'GET /ready';
export const CREATIONS = ['POST /products', 'POST /orders'] as const;

/** A request as it is sent. Header names are in lower case. */
export interface Request {
  operation: string;
  path: Record<string, string>;
  query: Record<string, string>;
  headers: Record<string, string>;
  body?: string | Buffer;
}

/** A request as a check states it: a valid one, but for what it says. An `undefined` value leaves a name out. */
export interface Draft {
  to: string;
  /** Inputs by name, wherever the operation takes them. Unknown names go into the body, or else the query. */
  with?: Fields;
  query?: Fields;
  headers?: Fields;
  /** The whole body, as a value or as text. */
  body?: unknown;
  rawBody?: string | Buffer;
}

function asTexts(fields: Fields, rename = (name: string): string => name): Record<string, string> {
  const renamed = new Map(Object.entries(fields).map(([name, value]) => [rename(name), value]));
  const given = [...renamed].filter(([, value]) => value !== undefined);
  return Object.fromEntries(
    given.map(([name, value]) => [name, typeof value === 'string' ? value : JSON.stringify(value)]),
  );
}

export function buildRequest(draft: Draft, operation: Operation | undefined, valid: Fields): Request {
  const places = { path: {} as Fields, query: {} as Fields, header: {} as Fields, body: {} as Fields };
  for (const input of operation?.inputs ?? []) {
    const drawn = input.required || !isAddedInput(draft.to, input.name) ? valid[input.name] : undefined;
    // The specs may have gained an input, or a constraint, that the drawn data knows nothing of.
    if (drawn !== undefined && !breach(input.schema, drawn)) places[input.in][input.name] = drawn;
    else if (drawn !== undefined || input.required) places[input.in][input.name] = input.example;
  }
  for (const [name, value] of Object.entries(draft.with ?? {})) {
    const known = operation?.inputs.find((input) => input.name === name);
    places[known?.in ?? (operation?.hasBody ? 'body' : 'query')][name] = value;
  }

  const value = 'body' in draft ? draft.body : operation?.hasBody ? places.body : undefined;
  const mediaType = operation?.hasBody ? { 'content-type': 'application/json' } : {};
  return {
    operation: draft.to,
    path: asTexts(places.path),
    query: asTexts({ ...places.query, ...draft.query }),
    headers: asTexts({ ...mediaType, ...places.header, ...draft.headers }, (name) => name.toLowerCase()),
    body: draft.rawBody ?? (value === undefined ? undefined : JSON.stringify(value)),
  };
}

export function methodOf({ operation }: Request): string {
  return operation.slice(0, operation.indexOf(' '));
}

const encodeAll = (text: string): string => Buffer.from(text).toString('hex').replace(/../g, '%$&');

/** The path and the query. `isEncoded` spells the query as oddly as it may be spelt. */
export function targetOf({ operation, path, query }: Request, isEncoded = false): string {
  const filled = operation
    .slice(operation.indexOf(' ') + 1)
    .replace(/\{(\w+)\}/g, (_, name: string) => encodeURIComponent(path[name] ?? ''));
  const pairs = Object.entries(query).map((pair) =>
    pair.map(isEncoded ? encodeAll : encodeURIComponent).join('='),
  );
  if (isEncoded) pairs.reverse();
  return pairs.length > 0 ? `${filled}?${pairs.join('&')}` : filled;
}
