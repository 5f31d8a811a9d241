import { request as plainRequest } from 'node:http';
import { request as tlsRequest } from 'node:https';
import { parseJson } from '../json';
import { nowMs } from './clock';
import { methodOf, type Request, targetOf } from './request';

export interface Answer {
  status: number;
  /** Names are in lower case. */
  headers: Record<string, string>;
  text: string;
  /** `undefined` unless the body is JSON in UTF-8. */
  json: unknown;
  /** When its head arrived. */
  atMs: number;
}

const MAX_BODY_BYTES = 4 * 1024 * 1024;

/** On the wire, names are spelt as the specs spell them. */
function spelt(name: string): string {
  return name === 'pagesize' ? 'pageSize' : name.replace(/\b[a-z]/g, (letter) => letter.toUpperCase());
}

/** Sends one request on a connection of its own, so that no answer depends on an earlier one. */
export function transmit(baseUrl: string, request: Request, signal: AbortSignal): Promise<Answer> {
  const url = new URL(baseUrl);
  const headers = Object.entries({ accept: '*/*', ...request.headers });
  const options = {
    method: methodOf(request),
    path: url.pathname.replace(/\/$/, '') + targetOf(request),
    headers: Object.fromEntries(headers.map(([name, value]) => [spelt(name), value])),
    agent: false,
    signal,
  };
  return new Promise((resolve, reject) => {
    const outgoing = (url.protocol === 'https:' ? tlsRequest : plainRequest)(url, options, (incoming) => {
      const atMs = nowMs();
      const chunks: Buffer[] = [];
      let size = 0;
      incoming.on('error', reject).on('data', (chunk: Buffer) => {
        size += chunk.length;
        if (size > MAX_BODY_BYTES) incoming.destroy(new Error('a body of over 4 MiB'));
        else chunks.push(chunk);
      });
      incoming.on('end', () => {
        const body = Buffer.concat(chunks);
        const received = Object.entries(incoming.headersDistinct);
        resolve({
          status: incoming.statusCode ?? 0,
          headers: Object.fromEntries(received.map(([name, values = []]) => [name, values.join(', ')])),
          text: body.toString(),
          json: parseJson(body),
          atMs,
        });
      });
    });
    outgoing.on('error', reject).end(request.body);
  });
}

/** The status of `GET /health`, or `undefined` if there is no answer in time. */
export async function healthOf(baseUrl: string, timeoutMs: number): Promise<number | undefined> {
  const request = { operation: 'GET /health', path: {}, query: {}, headers: {} };
  const answer = await transmit(baseUrl, request, AbortSignal.timeout(timeoutMs)).catch(() => undefined);
  return answer?.status;
}
