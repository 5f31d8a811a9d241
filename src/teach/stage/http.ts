import { request as httpRequest } from 'node:http';
import { text } from 'node:stream/consumers';

export interface Header {
  name: string;
  value: string;
}

export interface Request {
  method: string;
  path: string;
  headers?: Record<string, string>;
  body?: string;
  /** Promises a body of this length, sends only `body`, and waits. */
  promisedBytes?: number;
}

export interface Answer {
  status: number;
  headers: Header[];
  body: string;
}

export function headerList(headers: Record<string, string> = {}): Header[] {
  return Object.entries(headers).map(([name, value]) => ({ name, value }));
}

export function headerOf({ headers }: Answer, wanted: string): string | undefined {
  return headers.find(({ name }) => name.toLowerCase() === wanted.toLowerCase())?.value;
}

const capitalised = (name: string): string => name.replace(/\b[a-z]/g, (letter) => letter.toUpperCase());

/** One exchange on a connection of its own. Not `fetch`, which will not leave a request unfinished. */
export function exchange(baseUrl: string, request: Request, signal: AbortSignal): Promise<Answer> {
  const { method, path, body = '', promisedBytes } = request;
  const length = method === 'GET' ? {} : { 'Content-Length': promisedBytes ?? Buffer.byteLength(body) };
  const options = { method, path, headers: { ...request.headers, ...length }, agent: false, signal };

  return new Promise((resolve, reject) => {
    const outgoing = httpRequest(baseUrl, options, (incoming) => {
      const headers = Object.entries(incoming.headers).map(([name, value]) => ({
        name: capitalised(name),
        value: String(value),
      }));
      text(incoming)
        .then((received) => resolve({ status: incoming.statusCode ?? 0, headers, body: received }), reject)
        .finally(() => outgoing.destroy());
    }).on('error', reject);
    if (promisedBytes === undefined) outgoing.end(body);
    else outgoing.write(body);
  });
}
