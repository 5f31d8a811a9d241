import type { ServerResponse } from 'node:http';
import { htmlAnswer, scriptedAnswer } from './answers';
import { dropMidBody, send, trickle } from './deliver';
import type { Manners } from './manners';
import { keyOf } from './real-answer';
import type { Store } from './store';
import type { Answer, AnswerSpelling, Call, Fault } from './types';

interface Exchange {
  call: Call;
  response: ServerResponse;
  store: Store;
  manners: Manners;
  spelling?: AnswerSpelling;
  /** Does what the call asks, storing included, and gives the real answer. */
  work: () => Answer;
}

/** The work is done whether or not the caller waits for the answer, as on a real server. */
function delay({ call, response, store, work, spelling }: Exchange, delayMs: number): void {
  const answer = work();
  const setInProgress = (inProgress: boolean): void => {
    const keyUse = store.keys.get(keyOf(call));
    if (keyUse && call.storedId !== undefined) keyUse.inProgress = inProgress;
  };
  setInProgress(true);
  setTimeout(() => {
    setInProgress(false);
    send(response, call, answer, spelling);
  }, delayMs).unref();
}

function giveUpAfter({ call, response }: Exchange, timeoutMs: number): void {
  const timer = setTimeout(() => send(response, call, htmlAnswer(504)), timeoutMs).unref();
  response.once('close', () => clearTimeout(timer));
}

export function playOut(fault: Fault, exchange: Exchange): void {
  const { call, response, work, manners, spelling } = exchange;
  if (manners.sendsContinue) response.writeContinue();
  if (manners.gatewayTimeoutMs) giveUpAfter(exchange, manners.gatewayTimeoutMs);
  if (fault.fault.startsWith('store-then-')) work();
  switch (fault.fault) {
    case 'none':
      send(response, call, work(), spelling);
      break;
    case 'answer':
    case 'store-then-answer': {
      const status = manners.answers400ForCrash && fault.status === 500 ? 400 : fault.status;
      const answer = scriptedAnswer({ ...fault, status });
      if (fault.delayMs) delay({ ...exchange, work: () => answer }, fault.delayMs);
      else send(response, call, answer, spelling);
      break;
    }
    case 'hang':
    case 'store-then-hang':
      break;
    case 'drop':
    case 'store-then-drop':
      if (manners.gatewayTimeoutMs) send(response, call, htmlAnswer(502));
      else response.destroy();
      break;
    case 'drop-mid-body':
      dropMidBody(response, call, work());
      break;
    case 'trickle':
      trickle(response, call, work(), fault.durationMs);
      break;
    case 'delay':
      delay(exchange, fault.delayMs);
  }
}
