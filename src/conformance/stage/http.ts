import { type Agent, type IncomingMessage, request as plainRequest } from 'node:http';
import { request as tlsRequest } from 'node:https';
import { gunzipSync } from 'node:zlib';
import { framingOf, inHeaderCase, respell, type Spelling, writeBody } from '../../sandbox/spelling';
import { parseJson } from '../json';
import { nowMs } from './clock';
import type { Answer } from './exchange';
import { methodOf, type Request, targetOf } from './request';

/** How a request goes onto the wire, where that is not the ordinary way. */
export interface Wire extends Spelling {
  /** A query parameter or header that is sent twice, with the same value. */
  twice?: string;
  /** Every character of the query is percent-encoded, and its parameters are in reverse. */
  encodedQuery?: boolean;
  /** It says so, and sends the body without waiting, as HTTP allows. */
  expectsContinue?: boolean;
  withoutAccept?: boolean;
  /** The caller gives up: halfway through its body, or once the Order API has been called. */
  hangsUp?: 'mid-body' | 'at-call';
  /** Keeps the connection open afterwards. */
  agent?: Agent;
}

/** A server may close a kept connection at any time, also just as a request sets out on it. */
export class StaleConnection extends Error {}

const MAX_BODY_BYTES = 16 * 1024 * 1024;

/** On the wire, names are spelt as the specs spell them. */
function spelt(name: string): string {
  return name === 'pagesize' ? 'pageSize' : name.replace(/\b[a-z]/g, (letter) => letter.toUpperCase());
}

function headOf(request: Request, body: Buffer, wire: Wire): Record<string, string | string[]> {
  const hasBody = request.body !== undefined;
  const headers = Object.entries({
    ...(!wire.withoutAccept && { accept: '*/*' }),
    ...request.headers,
    ...(hasBody && framingOf(body, wire)),
    ...(hasBody && wire.expectsContinue && { expect: '100-continue' }),
  }).map(([name, value]): [string, string | string[]] => [
    spelt(name),
    name === wire.twice?.toLowerCase() ? [value, value] : value,
  ]);
  return inHeaderCase(Object.fromEntries(headers), wire);
}

async function read(incoming: IncomingMessage, request: Request): Promise<Answer> {
  const atMs = nowMs();
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of incoming as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) throw new Error('a body of over 16 MiB');
    chunks.push(chunk);
  }
  const received = Object.entries(incoming.headersDistinct);
  const headers = Object.fromEntries(received.map(([name, values = []]) => [name, values.join(', ')]));
  const isPacked =
    size > 0 &&
    headers['content-encoding'] === 'gzip' &&
    request.headers['accept-encoding']?.includes('gzip');
  const bytes = Buffer.concat(chunks);
  const body = isPacked ? gunzipSync(bytes, { maxOutputLength: MAX_BODY_BYTES }) : bytes;
  return { status: incoming.statusCode ?? 0, headers, text: body.toString(), json: parseJson(body), atMs };
}

/** Sends one request: on a connection of its own, unless it is given an agent. */
export async function transmit(
  baseUrl: string,
  request: Request,
  signal: AbortSignal,
  wire: Wire = {},
): Promise<Answer> {
  const { twice = '', agent = false } = wire;
  const url = new URL(baseUrl);
  const body = respell(Buffer.from(request.body ?? ''), wire);
  const again = request.query[twice] ? `&${twice}=${request.query[twice]}` : '';
  const outgoing = (url.protocol === 'https:' ? tlsRequest : plainRequest)(url, {
    method: methodOf(request),
    path: url.pathname.replace(/\/$/, '') + targetOf(request, wire.encodedQuery) + again,
    headers: headOf(request, body, wire),
    agent,
    signal,
  });
  outgoing.setNoDelay();
  const incoming = await new Promise<IncomingMessage>((resolve, reject) => {
    outgoing.on('response', resolve).on('error', (error) => {
      const isStale = outgoing.reusedSocket && !signal.aborted && !wire.hangsUp;
      reject(isStale ? new StaleConnection(error.message) : error);
    });
    if (wire.hangsUp === 'mid-body')
      outgoing.write(body.subarray(0, body.length >> 1), () => outgoing.destroy());
    else void writeBody(outgoing, body, wire);
  });
  return read(incoming, request);
}

/** The status of `GET /health`, or `undefined` if there is no answer in time. */
export async function healthOf(baseUrl: string, timeoutMs: number): Promise<number | undefined> {
  const request = { operation: 'GET /health', path: {}, query: {}, headers: {} };
  const answer = await transmit(baseUrl, request, AbortSignal.timeout(timeoutMs)).catch(() => undefined);
  return answer?.status;
}
