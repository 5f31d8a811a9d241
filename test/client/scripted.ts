import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

export type Step = (response: ServerResponse, request: IncomingMessage) => unknown;

export const answer =
  (status: number, body: unknown = '', headers: Record<string, string> = {}): Step =>
  (response) =>
    response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));
export const failure = (status: number, code: string, outcome?: string, headers = {}) =>
  answer(
    status,
    { message: outcome === 'none' ? 'Nothing was created.' : `It is ${code}.` },
    { 'Error-Code': code, ...(outcome && { 'Creation-Outcome': outcome }), ...headers },
  );
export const accepted = (target = '/monitor/12', headers = {}) =>
  answer(202, '', { Link: `<${target}>;rel=related;title=monitor`, ...headers });
export const monitor = (statusCode?: number, body = {}, headers: Record<string, string> = {}) =>
  answer(200, {
    request: { method: 'POST', body: {}, headers: [] },
    response: statusCode && {
      statusCode,
      body,
      headers: Object.entries(headers).map(([name, value]) => ({ name, value })),
    },
  });
export const created = answer(201, { id: 7 });
export const drop: Step = (response) => response.destroy();
export const hang: Step = () => {};

/** A server that takes the steps in turn, and then repeats the last. */
export async function scripted(steps: Step[]) {
  const seen: { line: string; headers: IncomingMessage['headers']; atMs: number }[] = [];
  const server = createServer((request, response) => {
    seen.push({
      line: `${request.method} ${request.url}`,
      headers: request.headers,
      atMs: performance.now(),
    });
    const step = steps[seen.length - 1] ?? steps.at(-1);
    request.resume().on('end', () => step(response, request));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    seen,
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
}
