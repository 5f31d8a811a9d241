import { isUtf8 } from 'node:buffer';
import type { IncomingMessage } from 'node:http';
import { parse as parseQuery } from 'node:querystring';
import { type Call, type Route, ROUTES } from './types';

export const nowMs = (): number => performance.timeOrigin + performance.now();

function routeOf(method: string, path: string, pathPrefix: string): Route | undefined {
  if (!path.startsWith(pathPrefix)) return undefined;
  const name = `${method} ${path.slice(pathPrefix.length).replace(/^\/orders\/[^/]+$/, '/orders/{id}')}`;
  return ROUTES.find((route) => route === name);
}

function parseJson(bytes: Buffer, text: string): unknown {
  if (bytes.length === 0 || !isUtf8(bytes)) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function readCall(seq: number, request: IncomingMessage, body: Buffer, pathPrefix: string): Call {
  const { method = '', url = '' } = request;
  const [path = ''] = url.split('?', 1);
  const headers: Record<string, string> = {};
  for (const [name, value] of Object.entries(request.headers)) headers[name] = String(value);
  const bodyText = body.toString();
  return {
    seq,
    route: routeOf(method, path, pathPrefix),
    method,
    path,
    query: { ...(parseQuery(url.slice(path.length + 1)) as Call['query']) },
    headers,
    bodyText,
    body: parseJson(body, bodyText),
    receivedAtMs: nowMs(),
    violations: [],
  };
}
