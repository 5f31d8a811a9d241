// What a monitor shows, held against the attempts that the Order API has seen.
import { isDeepStrictEqual } from 'node:util';
import type { Call } from '../../sandbox/order-api/simulator';
import { type Fields, fieldsOf, isFields, pick, show } from '../json';
import { Stopped } from '../findings';
import type { Probe } from '../probe';
import { breach } from '../spec/schema';
import { inMs } from '../stage/clock';
import type { Exchange } from '../stage/exchange';
import { MONITOR } from '../stage/request';
import type { Stage } from '../stage/stage';
import { judgeCalls } from './judge-calls';
import { describeAnswer, errorBodyProblem } from './judge-form';
import { type Outcome, outcomeOf } from './outcome';

/** MONITOR-3 speaks of a monitor's first 10 seconds. They are counted from the request, the earliest start. */
export const STEADY_MS = 10_000;
export const MAX_PAUSE_MS = 3000;

/** The first attempt whose outcome ends the monitor. */
export function finalAttempt(creation: Exchange, stage: Stage): { call: Call; outcome: Outcome } | undefined {
  return creation.calls
    .map((call) => ({ call, outcome: outcomeOf(call, creation, stage) }))
    .find(({ outcome }) => outcome.retry !== undefined);
}

function judgeEnding(probe: Probe, creation: Exchange, view: Exchange, response: Fields): void {
  const { stage } = probe;
  const { statusCode, body } = response;
  const final = finalAttempt(creation, stage);
  const found = `it ended with ${show(response)}`;
  if (final) {
    const { retry, kind, text, cause } = final.outcome;
    const expected = `it ends with ${retry ?? 0}, because the Order API ${text}`;
    // On a stalled machine the service may have timed out on that answer, and rightly tried again.
    const timing = creation.calls.at(-1) !== final.call;
    if (statusCode !== retry)
      probe.stop(kind === 'success' ? 'monitor-never-ends' : cause, { expected, found, timing });
    if (kind === 'success' && !isDeepStrictEqual(body, pick(final.outcome.body, ['id']))) {
      probe.stop('created-id-wrong', {
        expected: `the body ${show(pick(final.outcome.body, ['id']))}`,
        found,
      });
    }
  } else {
    const ageMs = (view.answer?.atMs ?? 0) - creation.sentAtMs;
    const last = creation.calls.map((call) => outcomeOf(call, creation, stage)).at(-1);
    // The first call's late answer is as good as a retry's, which would only repeat it.
    const wasSlow = creation.calls[0]?.fault === 'delay' && statusCode === 201;
    const mayEnd = ageMs > STEADY_MS ? statusCode !== 201 : last?.kind === 'cut' && statusCode === 502;
    if (!mayEnd && !wasSlow) {
      const expected = `no response yet, and another attempt, because the Order API ${last?.text ?? 'is away'}`;
      const tookLateAnswer = statusCode === 201 && creation.calls.at(-1)?.fault === 'delay';
      const cause = tookLateAnswer ? 'order-api-timeout-ignored' : 'monitor-gives-up';
      probe.stop(cause, { expected, found: `after ${inMs(ageMs)}, ${found}`, timing: tookLateAnswer });
    }
  }
  const problem = statusCode === 201 ? undefined : errorBodyProblem(probe, body, Number(statusCode));
  const expected = "a monitor's error body with exactly timestamp, status, error and message";
  if (problem) probe.fail('error-body-wrong', { expected, found: `${problem}: ${show(body)}` });
}

function judgeShape(probe: Probe, creation: Exchange, view: Exchange): void {
  const schema = probe.stage.setup.specs.bff.core.get(MONITOR)?.responses.get(200) ?? {};
  const shown = fieldsOf(view.answer?.json);
  const { input } = creation.reading;
  // The ending's body is judged by itself, so that a wrong error body stays one cause.
  const response = isFields(shown.response) ? { response: { ...shown.response, body: { id: 1 } } } : {};
  const problem = breach(schema, { ...shown, ...response });
  if (problem) {
    const found = `${problem}: ${describeAnswer(view)}`;
    const sighting = { expected: 'a request, and a response only once it has ended', found };
    probe.fail('monitor-view-wrong', sighting);
  }
  const { body } = fieldsOf(shown.request);
  if (!problem && !isDeepStrictEqual(body, input)) {
    probe.fail('monitor-body-wrong', { expected: show(input), found: show(body) });
  }
}

export function judgeMonitorView(probe: Probe, view: Exchange): void {
  const creation = probe.stage.traffic.exchanges.find(({ monitor }) => monitor?.id === view.request.path.id);
  const status = view.answer?.status;
  const found = describeAnswer(view);
  if (!creation?.monitor) {
    if (status === 404 || (status === 400 && view.reading.mayRefuse)) return;
    probe.stop('unknown-monitor-not-404', { expected: '404, because no 202 has named this monitor', found });
  }
  const { monitor } = creation;
  if (status !== 200) {
    const cause = view.conditions.kafka ? 'needs-kafka' : 'monitor-unreadable';
    probe.stop(monitor.ending ? 'monitor-changes' : cause, { expected: '200', found, timing: !view.answer });
  }
  const { response } = fieldsOf(view.answer?.json);
  if (monitor.ending) {
    if (isDeepStrictEqual(view.answer?.json, monitor.ending)) return;
    probe.stop('monitor-changes', { expected: show(monitor.ending), found });
  }
  judgeShape(probe, creation, view);
  if (judgeCalls(probe, creation) && creation.calls.some(({ violations }) => violations.length > 0)) {
    throw new Stopped();
  }
  if (!isFields(response) || typeof response.statusCode !== 'number') return;
  judgeEnding(probe, creation, view, response);
  monitor.ending = view.answer?.json;
}
