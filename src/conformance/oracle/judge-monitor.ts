// What a monitor shows, held against the attempts that the Order API has seen.
import { isDeepStrictEqual } from 'node:util';
import type { Call } from '../../sandbox/order-api/simulator';
import { asFatal, fatal, finding, type RawFinding } from '../findings';
import { fieldsOf, pick, show } from '../json';
import { breach } from '../spec/schema';
import { inMs } from '../stage/clock';
import { creationShownBy, describeAnswer, type Exchange, responseIn } from '../stage/exchange';
import { MONITOR } from '../stage/request';
import type { Context } from './context';
import { judgeCalls } from './judge-calls';
import { errorBodyProblem } from './judge-form';
import { type Outcome, outcomeOf } from './outcome';

/** MONITOR-3 speaks of a monitor's first 10 seconds. They are counted from the request, the earliest start. */
export const STEADY_MS = 10_000;
export const MAX_PAUSE_MS = 3000;

/** The first attempt whose outcome ends the monitor. */
export function finalAttempt(
  creation: Exchange,
  context: Context,
): { call: Call; outcome: Outcome } | undefined {
  return creation.calls
    .map((call) => ({ call, outcome: outcomeOf(call, creation, context) }))
    .find(({ outcome }) => outcome.retry !== undefined);
}

function judgeEnding(view: Exchange, creation: Exchange, context: Context): RawFinding[] {
  const { statusCode, body } = responseIn(view) ?? {};
  const final = finalAttempt(creation, context);
  const found = `it ended with ${show(responseIn(view))}`;
  if (final) {
    const { retry, kind, text, cause } = final.outcome;
    const expected = `it ends with ${retry ?? 0}, because the Order API ${text}`;
    // On a stalled machine the service may have timed out on that answer, and rightly tried again.
    const transient = creation.calls.at(-1) !== final.call;
    if (statusCode !== retry)
      return fatal(kind === 'success' ? 'monitor-never-ends' : cause, { expected, found, transient });
    const created = pick(final.outcome.body, ['id']);
    if (kind !== 'success' || isDeepStrictEqual(body, created)) return [];
    return fatal('created-id-wrong', { expected: `the body ${show(created)}`, found });
  }
  const ageMs = (view.answer?.atMs ?? 0) - creation.sentAtMs;
  const last = creation.calls.map((call) => outcomeOf(call, creation, context)).at(-1);
  // The first call's late answer is as good as a retry's, which would only repeat it.
  const wasSlow = creation.calls[0]?.fault === 'delay' && statusCode === 201;
  const mayEnd = ageMs > STEADY_MS ? statusCode !== 201 : last?.kind === 'cut' && statusCode === 502;
  if (mayEnd || wasSlow) return [];
  const expected = `no response yet, and another attempt, because the Order API ${last?.text ?? 'is away'}`;
  const tookLateAnswer = statusCode === 201 && creation.calls.at(-1)?.fault === 'delay';
  const cause = tookLateAnswer ? 'order-api-timeout-ignored' : 'monitor-gives-up';
  return fatal(cause, { expected, found: `after ${inMs(ageMs)}, ${found}`, transient: tookLateAnswer });
}

function judgeShape(view: Exchange, { reading: { input } }: Exchange, { specs }: Context): RawFinding[] {
  const shown = fieldsOf(view.answer?.json);
  // The ending's body is judged by itself, so that a wrong error body stays one cause.
  const response = responseIn(view) && { response: { ...responseIn(view), body: { id: 1 } } };
  const problem = breach(specs.bff.core.get(MONITOR)?.responses.get(200) ?? {}, { ...shown, ...response });
  const expected = 'a request, and a response only once it has ended';
  if (problem)
    return finding('monitor-view-wrong', { expected, found: `${problem}: ${describeAnswer(view)}` });
  const { body } = fieldsOf(shown.request);
  if (isDeepStrictEqual(body, input)) return [];
  return finding('monitor-body-wrong', { expected: show(input), found: show(body) });
}

export function judgeMonitorView(view: Exchange, context: Context): RawFinding[] {
  const creation = creationShownBy(view, context.allExchanges);
  const [status, found] = [view.answer?.status, describeAnswer(view)];
  if (!creation?.monitor) {
    if (status === 404 || (status === 400 && view.reading.mayRefuse)) return [];
    return fatal('unknown-monitor-not-404', {
      expected: '404, because no 202 has named this monitor',
      found,
    });
  }
  const { finalView } = creation.monitor;
  if (status !== 200) {
    const cause = view.conditions.kafka ? 'needs-kafka' : 'monitor-unreadable';
    return fatal(finalView ? 'monitor-changes' : cause, { expected: '200', found, transient: !view.answer });
  }
  if (finalView) {
    const isSame = isDeepStrictEqual(view.answer?.json, finalView.json);
    return isSame ? [] : fatal('monitor-changes', { expected: show(finalView.json), found });
  }
  const ofCalls = judgeCalls(creation, context);
  const wasRefused = creation.calls.some(({ violations }) => violations.length > 0);
  const findings = [...judgeShape(view, creation, context), ...(wasRefused ? asFatal(ofCalls) : ofCalls)];
  const { statusCode, body } = responseIn(view) ?? {};
  if (typeof statusCode !== 'number') return findings;

  const problem = statusCode === 201 ? undefined : errorBodyProblem(body, statusCode, context);
  const expected = "a monitor's error body with exactly timestamp, status, error and message";
  const ofBody = problem ? finding('error-body-wrong', { expected, found: `${problem}: ${show(body)}` }) : [];
  return [...findings, ...judgeEnding(view, creation, context), ...ofBody];
}

export function judgeAttemptsAfterEnd(creation: Exchange, context: Context): RawFinding[] {
  const final = creation.monitor?.finalView && finalAttempt(creation, context);
  const later = creation.calls.filter(
    ({ receivedAtMs }) => receivedAtMs > (final?.call.settledAtMs ?? Infinity),
  );
  if (!final || later.length === 0) return [];
  const expected = `no attempt after the Order API ${final.outcome.text}`;
  // On a stalled machine the service may have timed out on the answer that should have been its last.
  return finding('attempt-after-end', { expected, found: `${later.length} more`, transient: true });
}
