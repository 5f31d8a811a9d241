import type { Cause } from '../defects';
import { fatal, type RawFinding } from '../findings';
import { isAddedOperation } from '../spec/additions';
import { describeAnswer, type Exchange } from '../stage/exchange';
import { HEALTH, MONITOR } from '../stage/request';
import type { Context } from './context';
import { judgeCalls, judgeResends } from './judge-calls';
import { judgeDeclared, judgeForm } from './judge-form';
import { judgeLeaks } from './judge-leaks';
import { judgeAccepted } from './judge-link';
import { judgeAttemptsAfterEnd, judgeMonitorView } from './judge-monitor';
import { judgeRecords } from './judge-records';
import { judgeWork } from './judge-work';

const ACCEPTED: Record<string, Cause> = {
  'INPUT-2': 'bad-body-accepted',
  'INPUT-3': 'bad-field-accepted',
  'INPUT-4': 'bad-value-accepted',
  'INPUT-5': 'bad-date-accepted',
  'INPUT-6': 'bad-integer-accepted',
};

/** INPUT-1. A request that got past validation shows another defect than one refused with the wrong status. */
function judgeInvalid(exchange: Exchange): RawFinding[] {
  const { reading, answer, calls, request } = exchange;
  if (!reading.problem || (answer?.status === 400 && calls.length === 0)) return [];
  const { rule, text } = reading.problem;
  const status = answer?.status ?? 500;
  const gotPast = calls.length > 0 || status < 300 || (status === 404 && request.operation === MONITOR);
  return fatal((gotPast && ACCEPTED[rule]) || 'invalid-input-not-400', {
    expected: `400 and no call to the Order API, because ${text}`,
    found: describeAnswer(exchange) + (calls.length > 0 ? ', and a call to the Order API' : ''),
    transient: !answer,
  });
}

function judgeMeaning(exchange: Exchange, context: Context): RawFinding[] {
  const { request, reading, answer, conditions } = exchange;
  if (reading.problem && !isAddedOperation(request.operation)) return judgeInvalid(exchange);
  if (reading.isAddition) return judgeDeclared(exchange, context);
  if (request.operation === MONITOR) return judgeMonitorView(exchange, context);
  if (request.operation !== HEALTH) return judgeWork(exchange, context);
  const cause = conditions.kafka ? 'needs-kafka' : 'health-not-200';
  return answer?.status === 200 ? [] : fatal(cause, { expected: '200', found: describeAnswer(exchange) });
}

/** Holds one exchange to the core rules. The findings after the first fatal one only follow from it. */
export function judgeExchange(exchange: Exchange, context: Context): RawFinding[] {
  return [judgeLeaks, judgeMeaning, judgeAccepted, judgeForm].flatMap((judge) => [
    ...judge(exchange, context),
  ]);
}

/** What came of an exchange after its answer. It is judged when its check ends, and again when the run does. */
export function judgeAftermath(exchange: Exchange, context: Context): RawFinding[] {
  if (exchange.reading.isAddition) return [];
  const ofCalls = exchange.reading.problem
    ? [judgeInvalid]
    : [judgeCalls, judgeResends, judgeAttemptsAfterEnd];
  return [judgeRecords, ...ofCalls].flatMap((judge) => judge(exchange, context));
}
