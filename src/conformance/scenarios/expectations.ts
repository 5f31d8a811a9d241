// What a scenario states on top of the rules that every exchange is held to. When the rules are met and
// this is not, a stalled machine may have bent the story, so each finding here must show twice.
import { type RawFinding, Stopped } from '../findings';
import { contains, fieldsOf, show } from '../json';
import type { Probe } from '../probe';
import { describeAnswer, type Exchange, keyOf } from '../stage/exchange';
import type { Counts, Expect, Scenario } from './scenario';

function unmet({ id, title, covers: [rule = ''] }: Scenario, expected: string, found: string): RawFinding[] {
  return [
    { cause: `unmet:${id}`, rule, summary: `Not as expected: ${title}`, expected, found, transient: true },
  ];
}

export function judgeExpect(probe: Probe, scenario: Scenario, exchange: Exchange, expect: Expect = {}): void {
  const { status, body, without = [] } = expect;
  const { answer } = exchange;
  const missed = [
    status !== undefined && ![status].flat().includes(answer?.status ?? 0) && [status].flat().join(' or '),
    body !== undefined && !contains(answer?.json, body) && `a body with ${show(body)}`,
    without.some((name) => name in fieldsOf(answer?.json)) && `a body without ${without.join(', ')}`,
  ].filter(Boolean);
  if (missed.length === 0) return;
  // A finding under the rules has already said what is wrong.
  if (probe.findings.length === 0)
    probe.keep(unmet(scenario, missed.join(', and '), describeAnswer(exchange)));
  throw new Stopped();
}

export function judgeCounts(probe: Probe, scenario: Scenario, wanted: Counts = {}): void {
  if (probe.findings.length > 0) return;
  const calls = probe.exchanges.flatMap((exchange) => exchange.calls);
  const stored = (route: string): number =>
    calls.filter((call) => call.route === route && call.storedId !== undefined).length;
  const counts: Counts = {
    orderApi: {
      calls: calls.length,
      ordersStored: stored('POST /orders'),
      productsStored: stored('POST /products'),
      distinctIdempotencyKeys: new Set(calls.map(keyOf).filter(Boolean)).size,
    },
    kafka: { records: probe.exchanges.flatMap(({ records }) => records).length },
  };
  if (!contains(counts, wanted)) probe.keep(unmet(scenario, show(wanted), show(counts)));
}
