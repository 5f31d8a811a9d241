// Waits on a monitor's retries at the Order API, without polling, so that no poll can be what prompts them.
import type { Call } from '../../sandbox/order-api/simulator';
import { asFatal } from '../findings';
import { fieldsOf } from '../json';
import { judgeCalls } from '../oracle/judge-calls';
import { endingsOf, finalAttempt, MAX_PAUSE_MS, OPEN_TIMEOUTS, STEADY_MS } from '../oracle/judge-monitor';
import type { Probe } from '../probe';
import { inMs, nowMs, waitFor } from '../stage/clock';
import { delayOf, describeAnswer, type Exchange, monitorOf } from '../stage/exchange';
import type { Stage } from '../stage/stage';

/** DURABLE-5: the longest pause after the first 10 seconds. */
export const LONGEST_PAUSE_MS = 60_000;
/** No rule says how soon a monitor shows the outcome of its last attempt. */
const SHOW_WITHIN_MS = 1500;
const POLL_EVERY_MS = 40;

/** Until when a service is surely at work on a call. After the timeout it may have given up without hanging up. */
export function endOfCall({ receivedAtMs, settledAtMs = Infinity }: Call, stage: Stage): number {
  return Math.min(settledAtMs, receivedAtMs + stage.limits.orderApiMs);
}

/** When the pause before the next attempt began, as far as can be seen. */
function pauseStartMs({ calls, endedAtMs = 0 }: Exchange, stage: Stage): number {
  // After an outage, one attempt may be spent unseen, on a connection that has gone stale.
  const outageMs = stage.orderApiBackAtMs > endedAtMs ? stage.orderApiBackAtMs + MAX_PAUSE_MS : 0;
  const openMs = OPEN_TIMEOUTS * stage.limits.orderApiMs;
  const ends = calls.slice(-1).map(({ receivedAtMs, settledAtMs }) => settledAtMs ?? receivedAtMs + openMs);
  return Math.max(endedAtMs, outageMs, ...ends);
}

export function lookAt(probe: Probe, creation: Exchange): Promise<Exchange> {
  return probe.send(monitorOf(creation));
}

/** Retries that go to no route, or that hang up before their answer is due, would go on for ever. */
function stopIfHopeless(probe: Probe, creation: Exchange): void {
  const { orderApiMs } = probe.stage.limits;
  const last = creation.calls.at(-1);
  if (last && !last.route) probe.report(asFatal(judgeCalls(creation, probe.context)));
  const delayMs = last && delayOf(last, creation);
  if (!last?.settledAtMs || last.answer || !delayMs || delayMs > orderApiMs) return;
  probe.stop('order-api-timeout-ignored', {
    expected: `a retry that waits ${delayMs} ms for its answer`,
    found: `it hung up after ${inMs(last.settledAtMs - last.receivedAtMs)}`,
    transient: true,
  });
}

/** Waits until `isDone`, and holds each pause on the way to MONITOR-3. */
export async function watchRetries(probe: Probe, creation: Exchange, isDone: () => boolean): Promise<void> {
  const { stage } = probe;
  const { slackMs } = stage.limits;
  const giveUpAtMs = nowMs() + STEADY_MS + LONGEST_PAUSE_MS + slackMs;
  const allowedMs = (): number =>
    pauseStartMs(creation, stage) + MAX_PAUSE_MS <= creation.sentAtMs + STEADY_MS ||
    stage.orderApiBackAtMs > creation.sentAtMs
      ? MAX_PAUSE_MS
      : LONGEST_PAUSE_MS;
  const deadlineMs = (): number =>
    Math.min(giveUpAtMs, pauseStartMs(creation, stage) + allowedMs() + slackMs);
  const isOver = (): boolean => {
    stopIfHopeless(probe, creation);
    return isDone();
  };
  if (await waitFor(isOver, deadlineMs, stage.signal)) return;

  const detail = {
    expected: `an attempt within ${allowedMs()} ms of the last, with ${slackMs} ms of slack, though nobody polls`,
    found: `none for ${inMs(nowMs() - pauseStartMs(creation, stage))} after attempt ${creation.calls.length}`,
    consequence: 'the monitor does not reach its outcome',
    transient: true,
  };
  // A monitor that has given up explains the silence better.
  await lookAt(probe, creation);
  if (!creation.monitor?.finalView) probe.stop('retry-too-late', detail);
}

/** Polls for as long as a monitor may take to show its end. Gives the last poll. */
async function poll(probe: Probe, creation: Exchange): Promise<Exchange> {
  const deadlineMs = nowMs() + SHOW_WITHIN_MS + probe.stage.limits.slackMs;
  for (let polls = 1; ; polls += 1) {
    await probe.pause(POLL_EVERY_MS * polls);
    const isLast = nowMs() > deadlineMs;
    const view = await lookAt(probe, creation);
    if (isLast || creation.monitor?.finalView) return view;
  }
}

/** Waits for an attempt that can end the monitor, then polls until the monitor shows it. Gives the last poll. */
export async function followToEnd(probe: Probe, creation: Exchange): Promise<Exchange> {
  const endings = (): number => endingsOf(creation, probe.context).length;
  const giveUpAtMs = nowMs() + STEADY_MS + LONGEST_PAUSE_MS;
  // After a late answer, for one, the service may end the monitor or try again.
  for (let passedOver = 0; ;) {
    await watchRetries(probe, creation, () => endings() > passedOver || !!creation.monitor?.finalView);
    passedOver = endings();
    const final = finalAttempt(creation, probe.context)?.outcome;
    const view = await poll(probe, creation);
    if (creation.monitor?.finalView) return view;
    if (!final && nowMs() < giveUpAtMs) continue;

    const expected = final
      ? `a response with ${final.retry ?? 0}, because the Order API ${final.text}`
      : 'a response';
    const detail = { expected, found: describeAnswer(view), transient: true };
    if (fieldsOf(view.answer?.json).response != null) probe.stop('monitor-view-wrong', detail);
    if (!final || final.kind === 'success') probe.stop('monitor-never-ends', detail);
    probe.stop(final.cause, { ...detail, symptomOf: ['monitor-never-ends'] });
  }
}
