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

function reactionTo({ answer, fault }: Call): Happening {
  const back = { from: 'order-api', to: 'bff' } as const;
  if (fault?.includes('drop')) return { ...back, kind: 'fault', label: 'drops the connection' };
  if (!answer) return { from: 'order-api', to: 'order-api', kind: 'fault', label: 'does not answer' };
  const { status, bodyText: body } = answer;
  const headers = headerList(answer.headers).filter(({ name }) => name.toLowerCase() !== 'content-type');
  return { ...back, kind: 'response', label: statusLine(status), status, headers, body };
}

export function watchSandbox({ orderApi, kafka }: Sandbox, tell: (happening: Happening) => void): void {
  orderApi.on('call', (call) => {
    tell(callOf(call));
    if (call.storedId !== undefined) {
      const thing = call.route === 'POST /orders' ? 'order' : 'product';
      tell({ from: 'order-api', to: 'order-api', kind: 'note', label: `stores ${thing} ${call.storedId}` });
    }
    tell(reactionTo(call));
  });
  kafka.on('record', ({ topic, value }) => {
    tell({ from: 'bff', to: 'kafka', kind: 'record', label: `record to ${topic}`, body: value?.toString() });
  });
  kafka.on('settled', ({ outcome }) => {
    if (outcome === 'acknowledged') tell({ from: 'kafka', to: 'bff', kind: 'ack', label: 'acknowledges it' });
    if (outcome === 'rejected') tell({ from: 'kafka', to: 'bff', kind: 'fault', label: 'rejects it' });
  });
}
