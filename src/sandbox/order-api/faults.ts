import type { ServerResponse } from 'node:http';
import { scriptedAnswer } from './answers';
import { dropMidBody, send, trickle } from './deliver';
import { keyOf } from './real-answer';
import type { Store } from './store';
import type { Answer, Call, Fault } from './types';

interface Exchange {
  call: Call;
  response: ServerResponse;
  store: Store;
  /** Does what the call asks, storing included, and gives the real answer. */
  work: () => Answer;
}

/** The work is done whether or not the caller waits for the answer, as on a real server. */
function delay({ call, response, store, work }: Exchange, delayMs: number): void {
  const answer = work();
  const keyUse = call.storedId === undefined ? undefined : store.keys.get(keyOf(call));
  if (keyUse) keyUse.inProgress = true;
  setTimeout(() => {
    if (keyUse) keyUse.inProgress = false;
    send(response, call, answer);
  }, delayMs).unref();
}

export function playOut(fault: Fault, exchange: Exchange): void {
  const { call, response, work } = exchange;
  if (fault.fault.startsWith('store-then-')) work();
  switch (fault.fault) {
    case 'none':
      send(response, call, work());
      break;
    case 'answer':
    case 'store-then-answer':
      send(response, call, scriptedAnswer(fault));
      break;
    case 'hang':
    case 'store-then-hang':
      break;
    case 'drop':
    case 'store-then-drop':
      response.destroy();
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
