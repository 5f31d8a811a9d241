import type { Cause } from '../defects';
import type { Probe } from '../probe';
import type { Exchange } from '../stage/exchange';
import { HEALTH, MONITOR } from '../stage/request';
import { describeAnswer, judgeForm } from './judge-form';
import { judgeLeaks } from './judge-leaks';
import { judgeMonitorView } from './judge-monitor';
import { judgeWork } from './judge-work';

const ACCEPTED: Record<string, Cause> = {
  'INPUT-2': 'bad-body-accepted',
  'INPUT-3': 'bad-field-accepted',
  'INPUT-4': 'bad-value-accepted',
  'INPUT-5': 'bad-date-accepted',
  'INPUT-6': 'bad-integer-accepted',
};

/** INPUT-1. A request that got past validation shows another defect than one refused with the wrong status. */
export function judgeInvalid(probe: Probe, exchange: Exchange): void {
  const { reading, answer, calls, request } = exchange;
  if (!reading.problem || (answer?.status === 400 && calls.length === 0)) return;
  const { rule, text } = reading.problem;
  const status = answer?.status ?? 500;
  const gotPast = calls.length > 0 || status < 300 || (status === 404 && request.operation === MONITOR);
  probe.stop((gotPast && ACCEPTED[rule]) || 'invalid-input-not-400', {
    expected: `400 and no call to the Order API, because ${text}`,
    found: describeAnswer(exchange) + (calls.length > 0 ? ', and a call to the Order API' : ''),
    timing: !answer,
  });
}

function judgeHealth(probe: Probe, exchange: Exchange): void {
  if (exchange.answer?.status === 200) return;
  const cause = exchange.conditions.kafka ? 'needs-kafka' : 'health-not-200';
  probe.stop(cause, { expected: '200', found: describeAnswer(exchange) });
}

/** Holds one exchange to the core rules. A wrong status ends the check, since all else would follow from it. */
export function judgeExchange(probe: Probe, exchange: Exchange): void {
  const { operation } = exchange.request;
  judgeLeaks(probe, exchange);
  if (exchange.reading.problem) judgeInvalid(probe, exchange);
  else if (operation === HEALTH) judgeHealth(probe, exchange);
  else if (operation === MONITOR) judgeMonitorView(probe, exchange);
  else judgeWork(probe, exchange);
  judgeForm(probe, exchange);
  exchange.sound = true;
}
