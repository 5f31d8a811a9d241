import { type Agent, request as plainRequest } from 'node:http';
import { request as tlsRequest } from 'node:https';
import { parseJson } from '../json';
import { nowMs } from './clock';
import type { Answer } from './exchange';
import { methodOf, type Request, targetOf } from './request';

/** How a request goes onto the wire, where that is not the ordinary way. */
export interface Wire {
  /** A query parameter or header that is sent twice, with the same value. */
  twice?: string;
  /** Sends the body without a Content-Length. */
  chunked?: boolean;
  /** Keeps the connection open afterwards. */
  agent?: Agent;
}

const MAX_BODY_BYTES = 4 * 1024 * 1024;

/** On the wire, names are spelt as the specs spell them. */
function spelt(name: string): string {
  return name === 'pagesize' ? 'pageSize' : name.replace(/\b[a-z]/g, (letter) => letter.toUpperCase());
}

/** Sends one request on a connection of its own, so that no answer depends on an earlier one. */
export function transmit(
  baseUrl: string,
  request: Request,
  signal: AbortSignal,
  wire: Wire = {},
): Promise<Answer> {
  const { twice = '', chunked, agent = false } = wire;
  const url = new URL(baseUrl);
  const headers = Object.entries({
    accept: '*/*',
    ...request.headers,
    ...(chunked && { 'transfer-encoding': 'chunked' }),
  });
  const again = request.query[twice] ? `&${twice}=${request.query[twice]}` : '';
  const options = {
    method: methodOf(request),
    path: url.pathname.replace(/\/$/, '') + targetOf(request) + again,
    headers: Object.fromEntries(
      headers.map(([name, value]) => [spelt(name), name === twice.toLowerCase() ? [value, value] : value]),
    ),
    agent,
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
