// Requests that the core level's client cannot spell. They take no turns, so their check must run alone.
import { type Agent, type IncomingMessage, request as plainRequest } from 'node:http';
import { request as tlsRequest } from 'node:https';
import { buffer } from 'node:stream/consumers';
import type { Data } from '../../../data';
import { messageOf, parseJson } from '../../../json';
import type { Probe } from '../../../probe';
import { readRequest } from '../../../spec/read-request';
import { nowMs } from '../../../stage/clock';
import type { Exchange } from '../../../stage/exchange';
import { buildRequest, type Draft, methodOf, targetOf } from '../../../stage/request';
import { PATIENT } from './ask';

export interface Wire {
  data?: Data;
  /** A query parameter or header that is sent twice, with the same value. */
  twice?: string;
  /** Sends the body without a Content-Length. */
  chunked?: boolean;
  /** Keeps the connection open afterwards. */
  agent?: Agent;
  /** When the client gives up and hangs up. */
  timeoutMs?: number;
}

export async function sendOnWire(probe: Probe, draft: Draft, wire: Wire): Promise<Exchange> {
  const {
    data = probe.data,
    twice = '',
    chunked = false,
    agent = false,
    timeoutMs = PATIENT.timeoutMs,
  } = wire;
  const { stage, dependencies } = probe;
  const operation = stage.setup.specs.bff.production.get(draft.to);
  if (!operation) throw new Error(`${draft.to} is no operation of openapi.yaml.`);
  const request = buildRequest(draft, operation, data.inputs());
  const reading = readRequest(operation, request);
  const conditions = { ...dependencies.conditions };
  const exchange: Exchange = { request, reading, conditions, sentAtMs: nowMs(), calls: [], records: [] };
  dependencies.expect(exchange, data);
  probe.exchanges.push(exchange);
  stage.traffic.exchanges.push(exchange);
  if (twice) probe.note('bff', `is sent ${twice} twice`);

  const url = new URL(stage.candidate.url);
  const [parameter, header] = [request.query[twice], request.headers[twice.toLowerCase()]];
  const path =
    url.pathname.replace(/\/$/, '') + targetOf(request) + (parameter ? `&${twice}=${parameter}` : '');
  const headers = {
    ...request.headers,
    ...(header && { [twice.toLowerCase()]: [header, header] }),
    ...(chunked && { 'transfer-encoding': 'chunked' }),
  };
  const options = { method: methodOf(request), path, headers, agent, signal: AbortSignal.timeout(timeoutMs) };
  try {
    const incoming = await new Promise<IncomingMessage>((resolve, reject) => {
      const open = url.protocol === 'https:' ? tlsRequest : plainRequest;
      open(url, options, resolve).on('error', reject).end(request.body);
    });
    const atMs = nowMs();
    const body = await buffer(incoming);
    const received = Object.entries(incoming.headers).map(([name, value]) => [name, String(value)] as const);
    const status = incoming.statusCode ?? 0;
    const content = { text: body.toString(), json: parseJson(body) };
    exchange.answer = { status, headers: Object.fromEntries(received), ...content, atMs };
  } catch (error) {
    exchange.silence = `no answer: ${messageOf(error)}`;
  }
  exchange.endedAtMs = nowMs();
  stage.signal.throwIfAborted();
  return exchange;
}
