import { isUtf8 } from 'node:buffer';
import type { IncomingMessage } from 'node:http';
import { parse as parseQuery, unescape } from 'node:querystring';
import type { Call, Route } from './types';

export const nowMs = (): number => performance.timeOrigin + performance.now();

function paramsOf(route: Route, request: string): Call['params'] | undefined {
  const [expected, found] = [route.split('/'), request.split('/')];
  const params: Call['params'] = {};
  const fits = (part: string, index: number): boolean => {
    const name = /^\{(.+)\}$/.exec(part)?.[1];
    if (name) params[name] = unescape(found[index] ?? '');
    return name ? params[name] !== '' : part === found[index];
  };
  return expected.length === found.length && expected.every(fits) ? params : undefined;
}

/** As in OpenAPI, `/orders/latest` wins over `/orders/{id}`. */
function match(routes: Route[], request: string): Pick<Call, 'route' | 'params'> {
  const route = routes.find((one) => one === request) ?? routes.find((one) => paramsOf(one, request));
  return { route, params: (route && paramsOf(route, request)) ?? {} };
}

function parseJson(bytes: Buffer, text: string): unknown {
  if (bytes.length === 0 || !isUtf8(bytes)) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function readCall(
  seq: number,
  request: IncomingMessage,
  body: Buffer,
  { routes, pathPrefix }: { routes: Route[]; pathPrefix: string },
): Call {
  const { method = '', url = '' } = request;
  const [path = ''] = url.split('?', 1);
  const headers: Record<string, string> = {};
  for (const [name, value] of Object.entries(request.headers)) headers[name] = String(value);
  const bodyText = body.toString();
  return {
    seq,
    ...match(path.startsWith(pathPrefix) ? routes : [], `${method} ${path.slice(pathPrefix.length)}`),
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
