import type { IncomingHttpHeaders } from 'node:http';
import type { HttpError } from '../../errors/failure';
import { REPEATED } from '../input/problems';
import type { HoldBytes } from './answer-bytes';

/** What Express's request and Fastify's have in common. Fastify keeps Node's own under `raw`. */
export interface Request {
  method?: string | undefined;
  headers: IncomingHttpHeaders;
  rawHeaders?: string[];
  raw?: { rawHeaders: string[] };
  id?: unknown;
  /** Under `serve`, admission sets it. */
  holdBytes?: HoldBytes | undefined;
  query?: Record<string, unknown>;
  params?: Record<string, unknown>;
}

/** A header as it was sent. Node's `headers` would join a repeated one, or keep only the first (EXACT-2). */
export function headerOf(request: Request, name: string): string | typeof REPEATED | undefined {
  const { rawHeaders = [] } = request.raw ?? request;
  const wanted = name.toLowerCase();
  const values = rawHeaders.filter(
    (_value, at) => at % 2 === 1 && rawHeaders[at - 1]?.toLowerCase() === wanted,
  );
  return values.length > 1 ? REPEATED : values[0];
}

/** The filter notes here why each request failed, for its log line. */
export const requestErrors = new WeakMap<object, HttpError>();
