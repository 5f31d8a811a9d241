import { MIMEType } from 'node:util';
import type { FastifyRequest } from 'fastify';
import { decodeUtf8, parseExactJson, repeatedNames } from '../json/exact-json';
import { describeFound, invalidRequest, problem, REPEATED, single, validate } from './validate';

function isJsonInUtf8(contentType: unknown): boolean {
  if (typeof contentType !== 'string') return false;
  try {
    const { essence, params } = new MIMEType(contentType);
    return essence === 'application/json' && /^utf-?8$/i.test(params.get('charset') ?? 'utf-8');
  } catch {
    return false;
  }
}

function notAnObject(found: string): never {
  throw invalidRequest(problem('body', 'one JSON object', found));
}

function parseObject(text: string): Record<string, unknown> {
  let value: unknown;
  try {
    value = parseExactJson(text);
  } catch (error) {
    const position = /position \d+/.exec((error as Error).message);
    notAnObject(text.trim() === '' ? 'nothing' : `malformed JSON${position ? ` at ${position[0]}` : ''}`);
  }
  if (typeof value !== 'object' || value === null || Array.isArray(value)) notAnObject(describeFound(value));
  return value as Record<string, unknown>;
}

/** INPUT-2. Fastify hands over the bytes as they came, so that every way to be invalid is a 400 of ours. */
export function readJsonBody<T extends object>(
  request: FastifyRequest,
  Shape: new () => T,
  otherProblems: string[],
): T {
  const contentType = single(request.raw.headersDistinct['content-type']);
  if (!isJsonInUtf8(contentType)) {
    throw invalidRequest(problem('Content-Type', 'application/json in UTF-8', describeFound(contentType)));
  }
  const bytes = Buffer.isBuffer(request.body) ? request.body : Buffer.alloc(0);
  const text = decodeUtf8(bytes) ?? notAnObject('bytes that are not UTF-8');
  const body = parseObject(text);
  const repeated = repeatedNames(text);
  return validate(Shape, (field) => (repeated.has(field) ? REPEATED : body[field]), otherProblems);
}
