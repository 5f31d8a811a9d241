// What came of a check's requests after their answers. It is judged when the check ends, and again when the run does.
import { clip } from '../json';
import { Stopped } from '../findings';
import type { Probe } from '../probe';
import type { Exchange } from '../stage/exchange';
import { judgeCalls, judgeResends } from './judge-calls';
import { judgeInvalid } from './judge-exchange';
import { finalAttempt } from './judge-monitor';
import { describeRecord, judgeRecords } from './judge-records';

function judgeLateCalls(probe: Probe, exchange: Exchange): void {
  if (exchange.reading.problem) {
    judgeInvalid(probe, exchange);
    return;
  }
  judgeCalls(probe, exchange);
  judgeResends(probe, exchange);
  const final = exchange.monitor?.ending ? finalAttempt(exchange, probe.stage) : undefined;
  const later = exchange.calls.filter(
    ({ receivedAtMs }) => receivedAtMs > (final?.call.settledAtMs ?? Infinity),
  );
  if (!final || later.length === 0) return;
  probe.fail('attempt-after-end', {
    expected: `no attempt after the Order API ${final.outcome.text}`,
    found: `${later.length} more`,
    // On a stalled machine the service may have timed out on the answer that should have been its last.
    timing: true,
  });
}

export function judgeAftermath(probe: Probe): void {
  for (const exchange of probe.exchanges.filter(({ sound }) => sound)) {
    try {
      judgeRecords(probe, exchange);
      judgeLateCalls(probe, exchange);
    } catch (error) {
      if (!(error instanceof Stopped)) throw error;
    }
  }
  for (const { after, call, record } of probe.stage.traffic.strays) {
    if (!after || !probe.exchanges.includes(after)) continue;
    if (record) probe.fail('unwanted-record', { expected: 'no record', found: describeRecord(record) });
    if (call) {
      const found = `${call.method} ${call.path} ${clip(call.bodyText)}`.trim();
      probe.fail('unasked-call', { expected: 'only the calls that requests ask for', found });
    }
  }
}
