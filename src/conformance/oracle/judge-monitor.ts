// What a monitor shows, held against the attempts that the Order API has seen.
import { isDeepStrictEqual } from 'node:util';
import type { Call } from '../../sandbox/order-api/simulator';
import { fatal, finding, type RawFinding } from '../findings';
import { fieldsOf, omit, pick, show } from '../json';
import { breach } from '../spec/schema';
import { inMs } from '../stage/clock';
import { creationShownBy, describeAnswer, type Exchange, responseIn } from '../stage/exchange';
import { MONITOR } from '../stage/request';
import type { Context } from './context';
import { judgeCalls } from './judge-calls';
import { errorBodyProblem, judgeDeclared, statedPartOf } from './judge-form';
import { type Outcome, outcomesOf } from './outcome';

/** MONITOR-3 speaks of a monitor's first 10 seconds. They are counted from the request, the earliest start. */
export const STEADY_MS = 10_000;
export const MAX_PAUSE_MS = 3000;
/** MONITOR-7: for how many timeouts a call may stay open. */
export const OPEN_TIMEOUTS = 20;

interface Ending {
  call: Call;
  outcome: Outcome;
  /** The service may not try again instead, as it may after a late answer. */
  isFinal: boolean;
}

/** Each way in which the attempts so far let the monitor end, up to the attempt that must end it. */
export function endingsOf(creation: Exchange, context: Context): Ending[] {
  const endings: Ending[] = [];
  for (const call of creation.calls) {
    const outcomes = outcomesOf(call, creation, context);
    const ending = outcomes.filter(({ retry }) => retry !== undefined);
    const isFinal = ending.length === outcomes.length;
    endings.push(...ending.map((outcome) => ({ call, outcome, isFinal })));
    if (isFinal) break;
  }
  return endings;
}

export function finalAttempt(creation: Exchange, context: Context): Ending | undefined {
  return endingsOf(creation, context).find(({ isFinal }) => isFinal);
}

function judgeEnding(view: Exchange, creation: Exchange, context: Context): RawFinding[] {
  const { statusCode, body } = responseIn(view) ?? {};
  const found = `it ended with ${show(responseIn(view))}`;
  const matching = endingsOf(creation, context).filter(({ outcome }) => outcome.retry === statusCode);
  if (matching.length > 0) {
    const ids = matching.map(({ outcome }) => pick(outcome.body, ['id']));
    const shown = statedPartOf(body, creation.request.operation, 201, context);
    if (statusCode !== 201 || ids.some((id) => isDeepStrictEqual(shown, id))) return [];
    // On a stalled machine the service may have timed out on that answer, and rightly shows a later one's id.
    const transient = !matching.some(({ call }) => call === creation.calls.at(-1));
    return fatal('created-id-wrong', { expected: `the body ${show(ids[0])}`, found, transient });
  }
  const final = finalAttempt(creation, context);
  const last = creation.calls.map((call) => outcomesOf(call, creation, context)[0]).at(-1);
  if (final) {
    const { retry, kind, text, cause, isPinned } = final.outcome;
    const expected = `it ends with ${retry ?? 0}, because the Order API ${text}`;
    const shows = kind === 'success' && !isPinned ? 'monitor-never-ends' : cause;
    // On a stalled machine the service may have timed out on that answer, or on a part of it.
    return fatal(shows, { expected, found, transient: true });
  }
  const ageMs = (view.answer?.atMs ?? 0) - creation.sentAtMs;
  if (ageMs > STEADY_MS ? statusCode !== 201 : last?.kind === 'cut' && statusCode === 502) return [];
  const expected = `no response yet, and another attempt, because the Order API ${last?.text ?? 'is away'}`;
  const cause = last?.isPinned ? last.cause : 'monitor-gives-up';
  return fatal(cause, { expected, found: `after ${inMs(ageMs)}, ${found}` });
}

function judgeShape(view: Exchange, creation: Exchange, { specs }: Context): RawFinding[] {
  const { input, added } = creation.reading;
  const shown = fieldsOf(view.answer?.json);
  // The ending's body is judged by itself, so that a wrong error body stays one cause.
  const response = responseIn(view) && { response: { ...responseIn(view), body: { id: 1 } } };
  const problem = breach(specs.bff.core.get(MONITOR)?.responses.get(200) ?? {}, { ...shown, ...response });
  const expected = 'a request, and a response only once it has ended';
  if (problem)
    return finding('monitor-view-wrong', { expected, found: `${problem}: ${describeAnswer(view)}` });
  const { body } = fieldsOf(shown.request);
  if (isDeepStrictEqual(omit(body, added), omit(input, added))) return [];
  return finding('monitor-body-wrong', { expected: show(input), found: show(body) });
}

export function judgeMonitorView(view: Exchange, context: Context): RawFinding[] {
  const creation = creationShownBy(view, context.allExchanges);
  const [status, found] = [view.answer?.status, describeAnswer(view)];
  if (!creation?.monitor) {
    if (status === 404 || (status === 400 && view.reading.mayRefuse)) return [];
    const expected = '404, because no 202 has named this monitor';
    return fatal('unknown-monitor-not-404', { expected, found });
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
  if (creation.reading.isAddition) return judgeDeclared(view, context);
  const findings = [...judgeShape(view, creation, context), ...judgeCalls(creation, context)];
  const { statusCode, body } = responseIn(view) ?? {};
  if (typeof statusCode !== 'number') return findings;

  const problem = statusCode === 201 ? undefined : errorBodyProblem(body, statusCode, context);
  const expected = "a monitor's error body with exactly timestamp, status, error and message";
  const ofBody = problem ? finding('error-body-wrong', { expected, found: `${problem}: ${show(body)}` }) : [];
  return [...findings, ...judgeEnding(view, creation, context), ...ofBody];
}

export function judgeAttemptsAfterEnd(creation: Exchange, context: Context): RawFinding[] {
  const { finalView } = creation.monitor ?? {};
  if (!finalView) return [];
  const final = finalAttempt(creation, context);
  const endMs = Math.min(final?.call.settledAtMs ?? Infinity, finalView.atMs + context.slackMs);
  const later = creation.calls.filter(({ receivedAtMs }) => receivedAtMs > endMs);
  if (later.length === 0) return [];
  const expected = `no attempt after ${final ? `the Order API ${final.outcome.text}` : 'the monitor has ended'}`;
  // On a stalled machine the service may have timed out on the answer that should have been its last.
  return finding('attempt-after-end', { expected, found: `${later.length} more`, transient: true });
}
