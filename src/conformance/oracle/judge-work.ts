// The answer to a valid search, creation or read of orders.
import { isDeepStrictEqual } from 'node:util';
import { asFatal, fatal, finding, type RawFinding } from '../findings';
import { show } from '../json';
import { inMs } from '../stage/clock';
import { delayOf, describeAnswer, type Exchange, isCreation, tookMs } from '../stage/exchange';
import type { Context } from './context';
import { type Expectation, expectationOf } from './expectation';
import { judgeCalls, judgeResends } from './judge-calls';
import { statedPartOf } from './judge-form';
import { NO_MONITOR } from './judge-link';
import { judgePublication } from './judge-records';

/** Timers may fire a little early, and clocks differ in their grain. */
const EARLY_MS = 100;

function judgeUncalled(exchange: Exchange, { slackMs }: Context): RawFinding[] {
  const { reading, answer, conditions } = exchange;
  if (reading.mayRefuse && answer?.status === 400) return [];
  const found = `${describeAnswer(exchange)}, and no call`;
  const detail = { expected: 'a call to the Order API, because the request is valid', found };
  if ([400, 415, 422].includes(answer?.status ?? 0)) {
    return fatal(reading.unknown.length > 0 ? 'unknown-input-refused' : 'valid-input-refused', detail);
  }
  const transient = tookMs(exchange) > slackMs;
  return fatal(conditions.kafka ? 'needs-kafka' : 'order-api-not-called', { ...detail, transient });
}

/** Early is measured from the request and late from the call, so that a queue in the service counts for neither. */
function judgeTimeout(exchange: Exchange, { call, statuses }: Expectation, context: Context): RawFinding[] {
  const { orderApiMs, slackMs } = context;
  const { answer, calls, endedAtMs = 0 } = exchange;
  if (!call || call !== calls[0]) return [];
  const expected = `${statuses.join(' or ')} once ${orderApiMs} ms have passed, with ${slackMs} ms of slack`;
  const found = answer ? `${answer.status} after ${inMs(tookMs(exchange))}` : describeAnswer(exchange);

  if (endedAtMs - call.receivedAtMs > orderApiMs + slackMs) {
    // A wrong status is the plainer finding.
    if (answer && answer.status >= 300 && !statuses.includes(answer.status)) return [];
    const cause =
      calls.length > 1 && isCreation(exchange) ? 'accepted-after-retry' : 'order-api-timeout-ignored';
    const consequence = isCreation(exchange) && !answer ? NO_MONITOR : undefined;
    return fatal(cause, { expected, found, consequence, transient: true });
  }
  if (!answer || tookMs(exchange) >= orderApiMs - EARLY_MS) return [];
  const delayMs = delayOf(call, exchange);
  if (delayMs > 0 && delayMs < orderApiMs) {
    const inTime = `a wait for the answer that came after ${delayMs} ms`;
    return fatal('order-api-timeout-ignored', { expected: inTime, found });
  }
  return statuses.includes(answer.status) ? finding('order-api-timeout-ignored', { expected, found }) : [];
}

function judgeStatus(exchange: Exchange, expectation: Expectation, context: Context): RawFinding[] {
  const { statuses, because, outcome } = expectation;
  const status = exchange.answer?.status;
  if (statuses.includes(status ?? 0) || (outcome.kind === 'conflict' && context.level === 'core')) return [];
  // On a connection that was closed while idle, the service cannot tell a refusal from a drop.
  if (outcome.kind === 'refused' && status === 202 && isCreation(exchange)) return [];

  const needsKafka = exchange.conditions.kafka === 'away' && outcome.kind === 'success';
  return fatal(needsKafka ? 'needs-kafka' : expectation.cause, {
    expected: `${statuses.join(' or ')}, because ${because}`,
    found: describeAnswer(exchange),
    status,
    consequence: statuses.every((one) => one === 202) ? NO_MONITOR : undefined,
    // The service may have run out of time through no fault of its own.
    transient: outcome.kind !== 'timeout' && tookMs(exchange) > context.orderApiMs - EARLY_MS,
  });
}

export function judgeWork(exchange: Exchange, context: Context): RawFinding[] {
  const { answer, calls, conditions, sentAtMs } = exchange;
  if (calls.length === 0 && !conditions.orderApiAway) return judgeUncalled(exchange, context);
  const expectation = expectationOf(exchange, context);
  const { outcome, call, result, publishes } = expectation;
  const isTimeout = outcome.kind === 'timeout';
  const ofCalls = judgeCalls(exchange, context);
  // A call to no route of the Order API gets a 404, which explains whatever follows.
  if (calls.some(({ route }) => !route) && ofCalls.length > 0) return asFatal(ofCalls);

  const findings = [
    ...ofCalls,
    ...(isTimeout && isCreation(exchange) ? [] : judgeResends(exchange, context)),
    ...(isTimeout ? judgeTimeout(exchange, expectation, context) : []),
    ...(publishes && conditions.kafka
      ? judgePublication(exchange, call?.settledAtMs ?? sentAtMs, context)
      : judgeStatus(exchange, expectation, context)),
  ];
  if (!result || (answer?.status !== 200 && answer?.status !== 201)) return findings;
  const shown = statedPartOf(answer.json, exchange.request.operation, answer.status, context);
  if (isDeepStrictEqual(shown, result.body)) return findings;
  const detail = { expected: show(result.body), found: describeAnswer(exchange) };
  return [...findings, ...fatal(result.cause, detail)];
}
