// What a scenario states on top of the rules that every exchange is held to. When the rules are met and
// this is not, a stalled machine may have bent the story, so each finding here must show twice.
import { type Blame, Stopped } from '../findings';
import { contains, fieldsOf, show } from '../json';
import { describeAnswer } from '../oracle/judge-form';
import type { Probe } from '../probe';
import { type Exchange, keyOf } from '../stage/exchange';
import type { Counts, Expect, Scenario } from './scenario';

function blame({ id, title, covers: [rule = ''] }: Scenario): Blame {
  return { cause: `unmet:${id}`, rule, summary: `Not as expected: ${title}` };
}

export function judgeExpect(probe: Probe, scenario: Scenario, exchange: Exchange, expect: Expect = {}): void {
  const { status, body, without = [] } = expect;
  const { answer } = exchange;
  const unmet = [
    status !== undefined && ![status].flat().includes(answer?.status ?? 0) && [status].flat().join(' or '),
    body !== undefined && !contains(answer?.json, body) && `a body with ${show(body)}`,
    without.some((name) => name in fieldsOf(answer?.json)) && `a body without ${without.join(', ')}`,
  ].filter(Boolean);
  if (unmet.length === 0) return;
  // A finding under the rules has already said what is wrong.
  if (probe.findings.length > 0) throw new Stopped();
  probe.stop(blame(scenario), {
    expected: unmet.join(', and '),
    found: describeAnswer(exchange),
    timing: true,
  });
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
  if (!contains(counts, wanted))
    probe.fail(blame(scenario), { expected: show(wanted), found: show(counts), timing: true });
}
