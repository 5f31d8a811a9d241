import { MIMEType } from 'node:util';
import { decodeUtf8, parseExactJson, repeatedNames } from './exact-json';
import { describeFound, invalidRequest, problem, REPEATED } from './problems';

/** INPUT-1: any other media type is 400, never 415. */
export function demandJsonInUtf8(contentType: unknown): void {
  try {
    const { essence, params } = new MIMEType(contentType as string);
    if (essence === 'application/json' && /^utf-?8$/i.test(params.get('charset') ?? 'utf-8')) return;
  } catch {
    // It is no media type at all.
  }
  throw invalidRequest(problem('Content-Type', 'application/json in UTF-8', describeFound(contentType)));
}

function notAnObject(found: string): never {
  throw invalidRequest(problem('body', 'one JSON object', found));
}

/** INPUT-2. Gives each field's value by its name. */
export function jsonFields(bytes: Buffer): (field: string) => unknown {
  const text = decodeUtf8(bytes) ?? notAnObject('bytes that are not UTF-8');
  let body: unknown;
  try {
    body = parseExactJson(text);
  } catch (error) {
    const position = /position \d+/.exec((error as Error).message);
    notAnObject(text.trim() === '' ? 'nothing' : `malformed JSON${position ? ` at ${position[0]}` : ''}`);
  }
  if (typeof body !== 'object' || body === null || Array.isArray(body)) notAnObject(describeFound(body));
  const repeated = repeatedNames(text);
  return (field) => (repeated.has(field) ? REPEATED : (body as Record<string, unknown>)[field]);
}
