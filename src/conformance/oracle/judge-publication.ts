// The answer to a search whose record meets a slow, failing or absent broker (EVENT-4, EVENT-5).
import type { CapturedRecord } from '../../sandbox/kafka/capture-broker';
import type { Probe } from '../probe';
import { inMs } from '../stage/clock';
import type { Exchange } from '../stage/exchange';
import type { Expectation } from './expectation';
import { describeAnswer } from './judge-form';

/** The record whose acknowledgement the service could have had when it answered. */
export function acknowledgedInTime({ records, answer }: Exchange): CapturedRecord | undefined {
  return records.find(
    ({ outcome, acks, settledAtMs = Infinity }) =>
      outcome === 'acknowledged' && acks !== 0 && settledAtMs <= (answer?.atMs ?? 0),
  );
}

export function judgePublication(probe: Probe, exchange: Exchange, { call }: Expectation): void {
  const { publishMs, slackMs } = probe.stage.limits;
  const { answer, conditions, sentAtMs, endedAtMs = 0 } = exchange;
  const startMs = call?.settledAtMs ?? sentAtMs;
  const status = answer?.status;
  const found = `${describeAnswer(exchange)}, ${inMs(endedAtMs - startMs)} after the Order API's answer`;
  const acknowledgedAfterMs = (acknowledgedInTime(exchange)?.settledAtMs ?? Infinity) - startMs;

  if (endedAtMs - startMs > publishMs + slackMs || !answer) {
    const expected = `an answer within ${publishMs} ms, with ${slackMs} ms of slack`;
    probe.stop('publish-timeout-ignored', { expected, found, timing: true });
  }
  if (conditions.kafka === 'slow') {
    if (status === 200) return;
    const expected = `200, because the broker acknowledges within ${publishMs} ms`;
    if (status === 503) probe.stop('publish-timeout-ignored', { expected, found, timing: true });
    probe.stop(status === 429 ? 'order-api-timeout-ignored' : 'search-fails', {
      expected,
      found,
      timing: true,
    });
  }
  // A record that was tried again may have been acknowledged, but an earlier failure also allows a 503.
  if (status === 503 || (status === 200 && acknowledgedAfterMs < Infinity)) return;
  probe.stop('publish-failure-not-503', {
    expected: '503, because the broker did not acknowledge the record',
    found,
    status,
  });
}
