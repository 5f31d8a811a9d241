// The answer to a valid search, creation or read of orders.
import { isDeepStrictEqual } from 'node:util';
import { show } from '../json';
import { Stopped } from '../findings';
import type { Probe } from '../probe';
import { inMs } from '../stage/clock';
import { type Exchange, isCreation } from '../stage/exchange';
import { type Expectation, expectationOf } from './expectation';
import { judgeCalls, judgeResends } from './judge-calls';
import { describeAnswer } from './judge-form';
import { judgeAccepted, NO_MONITOR } from './judge-link';
import { judgePublication } from './judge-publication';

/** Timers may fire a little early, and clocks differ in their grain. */
const EARLY_MS = 100;

function tookMs({ sentAtMs, endedAtMs = sentAtMs }: Exchange): number {
  return endedAtMs - sentAtMs;
}

function judgeUncalled(probe: Probe, exchange: Exchange): void {
  const { reading, answer, conditions } = exchange;
  if (reading.mayRefuse && answer?.status === 400) return;
  const found = `${describeAnswer(exchange)}, and no call`;
  const sighting = { expected: 'a call to the Order API, because the request is valid', found };
  if ([400, 415, 422].includes(answer?.status ?? 0)) {
    probe.stop(reading.unknown.length > 0 ? 'unknown-input-refused' : 'valid-input-refused', sighting);
  }
  const timing = tookMs(exchange) > probe.stage.limits.slackMs;
  probe.stop(conditions.kafka ? 'needs-kafka' : 'order-api-not-called', { ...sighting, timing });
}

/** Early is measured from the request and late from the call, so that a queue in the service counts for neither. */
function judgeTimeout(probe: Probe, exchange: Exchange, { call, statuses }: Expectation): void {
  const { orderApiMs, slackMs } = probe.stage.limits;
  const { answer, calls, conditions, endedAtMs = 0 } = exchange;
  if (!call || call !== calls[0]) return;
  const expected = `${statuses.join(' or ')} once ${orderApiMs} ms have passed, with ${slackMs} ms of slack`;
  const found = answer ? `${answer.status} after ${inMs(tookMs(exchange))}` : describeAnswer(exchange);

  if (endedAtMs - call.receivedAtMs > orderApiMs + slackMs) {
    const cause =
      calls.length > 1 && isCreation(exchange) ? 'accepted-after-retry' : 'order-api-timeout-ignored';
    const consequence = isCreation(exchange) && !answer ? NO_MONITOR : undefined;
    // A prompt wrong status is the plainer finding.
    if (!answer || answer.status < 300 || statuses.includes(answer.status)) {
      probe.stop(cause, { expected, found, consequence, timing: true });
    }
  } else if (answer && tookMs(exchange) < orderApiMs - EARLY_MS) {
    if (call.fault === 'delay' && (conditions.orderApiDelayMs ?? 0) < orderApiMs) {
      const inTime = `a wait for the answer that came after ${conditions.orderApiDelayMs ?? 0} ms`;
      probe.stop('order-api-timeout-ignored', { expected: inTime, found });
    }
    if (statuses.includes(answer.status)) probe.fail('order-api-timeout-ignored', { expected, found });
  }
}

function judgeStatus(probe: Probe, exchange: Exchange, expectation: Expectation, callIsWrong: boolean): void {
  const { statuses, because, outcome } = expectation;
  const status = exchange.answer?.status;
  if (status !== undefined && statuses.includes(status)) return;
  if (outcome.kind === 'conflict' && probe.level === 'core') return;
  // On a connection that was closed while idle, the service cannot tell a refusal from a drop.
  if (outcome.kind === 'refused' && status === 202 && isCreation(exchange)) return;
  if (callIsWrong && outcome.kind !== 'timeout') throw new Stopped();

  const needsKafka = exchange.conditions.kafka === 'away' && outcome.kind === 'success';
  probe.stop(needsKafka ? 'needs-kafka' : expectation.cause, {
    expected: `${statuses.join(' or ')}, because ${because}`,
    found: describeAnswer(exchange),
    status,
    consequence: statuses.every((one) => one === 202) ? NO_MONITOR : undefined,
    // The service may have run out of time through no fault of its own.
    timing: outcome.kind !== 'timeout' && tookMs(exchange) > probe.stage.limits.orderApiMs - EARLY_MS,
  });
}

export function judgeWork(probe: Probe, exchange: Exchange): void {
  const { answer, calls, conditions } = exchange;
  if (calls.length === 0 && !conditions.orderApiAway) {
    judgeUncalled(probe, exchange);
    return;
  }
  const callIsWrong = judgeCalls(probe, exchange);
  const expectation = expectationOf(exchange, probe.stage);
  const { outcome, call, result, publishes } = expectation;
  // The Order API has refused a call that the check meant it to accept.
  if (callIsWrong && call?.violations.length && call.fault !== 'answer') throw new Stopped();

  const isTimeout = outcome.kind === 'timeout';
  if (!(isTimeout && isCreation(exchange))) judgeResends(probe, exchange);
  if (isTimeout) judgeTimeout(probe, exchange, expectation);
  if (publishes && conditions.kafka) judgePublication(probe, exchange, expectation);
  else judgeStatus(probe, exchange, expectation, callIsWrong);

  if (answer?.status === 202) judgeAccepted(probe, exchange, answer);
  else if (result && answer && answer.status < 300 && !isDeepStrictEqual(answer.json, result.body)) {
    probe.stop(result.cause, { expected: show(result.body), found: describeAnswer(exchange) });
  }
}
