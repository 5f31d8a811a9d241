// What reaches the sandbox and what it does about it, as events on the timeline.
import { STATUS_CODES } from 'node:http';
import { stringify } from 'node:querystring';
import type { Call } from '../../sandbox/order-api/types';
import type { Sandbox } from '../../sandbox/sandbox';
import type { TimelineEvent } from '../../support/timeline/timeline';
import { headerList } from './http';

export type Happening = Omit<TimelineEvent, 'atMs'>;

export const statusLine = (status: number): string => `${status} ${STATUS_CODES[status] ?? ''}`.trim();

/** The key is in the label, because that every attempt has the same one is the point. */
function callOf({ method, path, query, headers, bodyText }: Call): Happening {
  const key = headers['idempotency-key'];
  const target = [path, stringify(query)].filter(Boolean).join('?');
  return {
    from: 'bff',
    to: 'order-api',
    kind: 'request',
    label: `${method} ${target}${key ? ` (key ${key.slice(0, 8)}…)` : ''}`,
    headers: key ? headerList({ 'Idempotency-Key': key }) : [],
    body: bodyText,
  };
}

const onOrderApi = { from: 'order-api', to: 'order-api' } as const;

function reactionTo({ answer, fault }: Call): Happening {
  const back = { from: 'order-api', to: 'bff' } as const;
  if (answer) {
    const { status, bodyText: body } = answer;
    const isGateway = answer.headers['content-type'] === 'text/html' && status >= 400;
    const headers = headerList(answer.headers).filter(({ name }) => name.toLowerCase() !== 'content-type');
    const label = statusLine(status) + (isGateway ? ', from a gateway' : '');
    return { ...back, kind: 'response', label, status, headers, body };
  }
  if (fault?.includes('drop')) return { ...back, kind: 'fault', label: 'drops the connection' };
  return {
    ...onOrderApi,
    kind: 'fault',
    label: fault?.includes('hang') ? 'does not answer' : 'is slow to answer',
  };
}

/** Until the signal aborts. */
export function watchSandbox(
  { orderApi, kafka }: Sandbox,
  tell: (happening: Happening) => void,
  signal: AbortSignal,
): void {
  const open = new Set<Call>();
  const onCall = (call: Call): void => {
    tell(callOf(call));
    const thing = call.route === 'POST /orders' ? 'order' : 'product';
    if (call.storedId !== undefined)
      tell({ ...onOrderApi, kind: 'note', label: `stores ${thing} ${call.storedId}` });
    tell(reactionTo(call));
    if (!call.answer && !call.fault?.includes('drop')) open.add(call);
  };
  const onSettled = (call: Call): void => {
    if (!open.delete(call)) return;
    tell(
      call.answer ? reactionTo(call) : { from: 'bff', to: 'bff', kind: 'note', label: 'gives the call up' },
    );
  };
  orderApi.on('call', onCall).on('settled', onSettled);
  kafka.on('record', ({ topic, value }) => {
    tell({ from: 'bff', to: 'kafka', kind: 'record', label: `record to ${topic}`, body: value?.toString() });
  });
  kafka.on('settled', ({ outcome }) => {
    if (outcome === 'acknowledged') tell({ from: 'kafka', to: 'bff', kind: 'ack', label: 'acknowledges it' });
    if (outcome === 'rejected') tell({ from: 'kafka', to: 'bff', kind: 'fault', label: 'rejects it' });
  });
  signal.addEventListener('abort', () => {
    orderApi.off('call', onCall).off('settled', onSettled);
    kafka.removeAllListeners('record').removeAllListeners('settled');
  });
}
