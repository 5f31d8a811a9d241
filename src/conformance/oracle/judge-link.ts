// MONITOR-1: the 202 and its link.
import { clip } from '../../support/text';
import { fatal, finding, type RawFinding } from '../findings';
import { show } from '../json';
import { type Exchange, isCreation } from '../stage/exchange';
import type { Context } from './context';

export const NO_MONITOR = 'no monitor to poll';

const LINK = /<([^>]*)>((?:\s*;\s*[\w*-]+\s*(?:=\s*(?:"[^"]*"|[^\s;,"]*))?)*)/g;
const PARAMETER = /([\w*-]+)\s*=\s*(?:"([^"]*)"|([^\s;,"]*))/g;

/** The monitor's id, from a `Link` header in any spelling that RFC 8288 allows. */
export function monitorIdIn(header: string, baseUrl: string): string | undefined {
  for (const [, target = '', rest = ''] of header.matchAll(LINK)) {
    const pairs = [...rest.matchAll(PARAMETER)].reverse();
    const parameters = new Map(
      pairs.map(([, name = '', quoted, bare]) => [name.toLowerCase(), quoted ?? bare]),
    );
    const isRelated = parameters.get('rel')?.toLowerCase().split(/\s+/).includes('related');
    if (!isRelated || parameters.get('title') !== 'monitor' || !URL.canParse(target, baseUrl)) continue;
    const url = new URL(target, baseUrl);
    const id = /^\/monitor\/(-?\d+)$/.exec(url.pathname)?.[1];
    if (id !== undefined && url.origin === new URL(baseUrl).origin && url.search === '') return id;
  }
  return undefined;
}

export function monitorIdOf({ answer }: Exchange, { serviceUrls }: Context): string | undefined {
  const link = answer?.status === 202 ? answer.headers.link : undefined;
  return serviceUrls.map((url) => monitorIdIn(link ?? '', url)).find(Boolean);
}

export function* judgeAccepted(exchange: Exchange, context: Context): Generator<RawFinding> {
  const { request, answer } = exchange;
  if (answer?.status !== 202 || !isCreation(exchange)) return;
  if (answer.text !== '')
    yield* finding('accepted-with-body', { expected: 'no body', found: clip(answer.text) });
  const id = monitorIdOf(exchange, context);
  // DURABLE-4 lets requests with the same key of the caller's share a monitor.
  const mayShare = request.headers['idempotency-key'] !== undefined;
  if (id === undefined) {
    const expected = 'Link: </monitor/ID>;rel=related;title=monitor, with an integer ID';
    const found = `Link: ${show(answer.headers.link)}`;
    yield* fatal('monitor-link-wrong', { expected, found, consequence: NO_MONITOR });
  } else if (!mayShare && context.allExchanges.some((one) => one !== exchange && one.monitor?.id === id)) {
    yield* fatal('monitor-id-reused', { expected: 'an id that no other request has', found: id });
  }
}
