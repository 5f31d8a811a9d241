import type { FastifyRequest } from 'fastify';
import { decodeUtf8 } from '../json/exact-json';
import { readJsonBody } from './json-body';
import { describeFound, problem, single } from './validate';

export interface CreationInput {
  fields: object;
  /** The caller's `Idempotency-Key`, without its quotes. */
  callerKey: string | undefined;
}

function parseKey(header: unknown): string | undefined {
  if (typeof header !== 'string') return undefined;
  // Node gives a header's bytes as Latin-1.
  const text = decodeUtf8(Buffer.from(header, 'latin1')) ?? '';
  const key = /^"(.*)"$/.exec(text)?.[1]?.replace(/\\(["\\])/g, '$1') ?? text;
  return /^\P{Cc}{1,255}$/u.test(key) ? key : undefined;
}

/** A creation's validated body, and its optional key (DURABLE-4). */
export function readCreation(request: FastifyRequest, Shape: new () => object): CreationInput {
  const header = single(request.raw.headersDistinct['idempotency-key']);
  const callerKey = parseKey(header);
  const problems =
    header !== undefined && callerKey === undefined
      ? [problem('Idempotency-Key', '1 to 255 characters, bare or quoted', describeFound(header))]
      : [];
  return { fields: readJsonBody(request, Shape, problems), callerKey };
}
