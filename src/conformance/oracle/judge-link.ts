// MONITOR-1: the 202 and its link.
import { clip, show } from '../json';
import type { Probe } from '../probe';
import type { Exchange } from '../stage/exchange';
import type { Answer } from '../stage/http';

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

export function judgeAccepted(probe: Probe, exchange: Exchange, { text, headers }: Answer): void {
  if (text !== '') probe.fail('accepted-with-body', { expected: 'no body', found: clip(text) });
  const { candidates, traffic } = probe.stage;
  const id = candidates.map(({ url }) => monitorIdIn(headers.link ?? '', url)).find(Boolean);
  if (id === undefined) {
    probe.stop('monitor-link-wrong', {
      expected: 'Link: </monitor/ID>;rel=related;title=monitor, with an integer ID',
      found: `Link: ${show(headers.link)}`,
      consequence: NO_MONITOR,
    });
  }
  // DURABLE-4 lets requests with the same key of the caller's share a monitor.
  if (
    !exchange.request.headers['idempotency-key'] &&
    traffic.exchanges.some((one) => one.monitor?.id === id)
  ) {
    probe.stop('monitor-id-reused', { expected: 'an id that no other request has', found: id });
  }
  exchange.monitor = { id };
}
