import type { Limit } from 'p-limit';
import { messageOf } from '../json';
import { inMs, nowMs, waitFor } from './clock';
import { delayOf, type Exchange } from './exchange';
import { StaleConnection, transmit, type Wire } from './http';
import { HEALTH, MONITOR, ORDERS } from './request';
import type { Stage } from './stage';

export interface Sending extends Wire {
  /** It sets out at once, beside others. Only its data then tells its calls apart. */
  together?: boolean;
  /** It sets out in its turn, however many requests the Order API keeps waiting already. */
  inCrowd?: boolean;
  /** How long to wait for the answer, where the core rules do not say. */
  timeoutMs?: number;
}

/** With `held`, the Order API will keep it waiting. */
type Dispatch = Sending & { url: string; held: boolean };

/** No rule limits the time of an answer that waits for nothing. This only tells slow from never. */
const PATIENCE_MS = 5000;
/** Enough past a limit to tell an answer that is late from one that never comes. */
const OVERTIME_MS = 200;

function deadlineOf(exchange: Exchange, { limits }: Stage): number {
  const { sentAtMs, calls, conditions } = exchange;
  const [first] = calls;
  const { orderApiMs, publishMs, slackMs } = limits;
  if (first?.fault?.endsWith('hang')) return first.receivedAtMs + orderApiMs + slackMs + OVERTIME_MS;
  const startMs = first ? first.receivedAtMs + delayOf(first, exchange) : sentAtMs;
  if (first && conditions.kafka) return startMs + publishMs + slackMs + OVERTIME_MS;
  const mayResend = conditions.orderApiAway === true || first?.fault?.includes('drop') === true;
  return startMs + (mayResend ? 2 : 1) * PATIENCE_MS + 2 * slackMs;
}

async function carryOut(
  stage: Stage,
  exchange: Exchange,
  sending: Dispatch,
  onCall: () => void,
): Promise<void> {
  const giveUp = new AbortController();
  exchange.sentAtMs = nowMs();
  stage.traffic.add(exchange, () => {
    onCall();
    if (sending.hangsUp) giveUp.abort();
  });
  const isOver = (): boolean => exchange.endedAtMs !== undefined;
  const { timeoutMs } = sending;
  const deadline = (): number => (timeoutMs ? exchange.sentAtMs + timeoutMs : deadlineOf(exchange, stage));
  const answer = transmit(sending.url, exchange.request, giveUp.signal, sending);
  void waitFor(isOver, deadline, stage.signal)
    .catch(() => false)
    .then((over) => over || giveUp.abort());
  try {
    exchange.answer = await answer;
  } catch (error) {
    exchange.wasOnStaleConnection = error instanceof StaleConnection;
    exchange.silence = sending.hangsUp
      ? 'the caller hangs up'
      : giveUp.signal.aborted
        ? `no answer within ${inMs(nowMs() - exchange.sentAtMs)}`
        : `no answer: ${messageOf(error)}`;
  }
  exchange.endedAtMs = nowMs();
}

/** Waits for a turn, and gives the function that ends it. Calling that twice does no harm. */
function enter(limit: Limit): Promise<() => void> {
  return new Promise((entered) => void limit(() => new Promise<void>((leave) => entered(leave))));
}

/** Sends the request when its turn comes, and fills in the answer or the reason for having none. */
export async function send(stage: Stage, exchange: Exchange, sending: Dispatch): Promise<void> {
  const { operation } = exchange.request;
  const callsNothing = operation === MONITOR || operation === HEALTH;
  const turns: (() => void)[] = [];
  try {
    if (sending.held && !sending.together && !sending.inCrowd && !callsNothing)
      turns.push(await enter(stage.held));
    if (operation === ORDERS && !sending.together) turns.push(await enter(stage.orderReads));
    const leaveGate = sending.together || callsNothing ? () => undefined : await enter(stage.gate);
    turns.push(leaveGate);
    stage.signal.throwIfAborted();
    await carryOut(stage, exchange, sending, leaveGate);
    stage.signal.throwIfAborted();
  } finally {
    for (const leave of turns) leave();
  }
}
