// A check's exchanges as a timeline of client, BFF, Order API and Kafka.
import type { CapturedRecord } from '../../sandbox/kafka/capture-broker';
import type { Call } from '../../sandbox/order-api/simulator';
import { clip } from '../../support/text';
import type { Lane, TimelineEvent } from '../../support/timeline/timeline';
import type { Probe } from '../probe';
import type { Exchange } from '../stage/exchange';
import { methodOf, targetOf } from '../stage/request';

const BODY_CHARACTERS = 4000;
const MAX_EVENTS = 400;
const PLUMBING = new Set(['host', 'connection', 'keep-alive', 'date', 'content-length', 'accept-encoding']);

function event(
  atMs: number,
  [from, to]: [Lane, Lane],
  kind: TimelineEvent['kind'],
  label: string,
): TimelineEvent {
  return { atMs, from, to, kind, label: clip(label) };
}

function content(headers: Record<string, string>, body: string | undefined): Partial<TimelineEvent> {
  const shown = Object.entries(headers).filter(([name]) => !PLUMBING.has(name));
  return {
    headers: shown.map(([name, value]) => ({ name, value: clip(value) })),
    ...(body && { body: clip(body, BODY_CHARACTERS) }),
  };
}

function* callEvents(call: Call): Generator<TimelineEvent> {
  const { receivedAtMs, settledAtMs = receivedAtMs, answer, fault = '' } = call;
  const query = Object.entries(call.query).map(([name, value]) => `${name}=${String(value)}`);
  const label = `${call.method} ${call.path}${query.length > 0 ? `?${query.join('&')}` : ''}`;
  yield {
    ...event(receivedAtMs, ['bff', 'order-api'], 'request', label),
    ...content(call.headers, call.bodyText),
  };
  const stored = fault.startsWith('store') ? 'stores it, then ' : '';
  if (answer) {
    const { status, headers, bodyText } = answer;
    // The call is marked as settled a moment after its answer is on its way.
    const atMs = fault === 'delay' || fault === 'trickle' ? settledAtMs : receivedAtMs;
    yield {
      ...event(atMs, ['order-api', 'bff'], 'response', String(status)),
      status,
      ...content(headers, bodyText),
    };
  }
  if (fault.includes('drop'))
    yield event(receivedAtMs, ['order-api', 'order-api'], 'fault', `${stored}drops the connection`);
  else if (!answer)
    yield event(
      receivedAtMs,
      ['order-api', 'order-api'],
      'fault',
      `${stored}${fault === 'delay' ? 'is slow' : 'hangs'}`,
    );
}

function* recordEvents(record: CapturedRecord): Generator<TimelineEvent> {
  const { receivedAtMs, settledAtMs = receivedAtMs, outcome, topic, acks } = record;
  const headers = Object.fromEntries(record.headers.map(({ key, value }) => [key, value?.toString() ?? '']));
  yield {
    ...event(receivedAtMs, ['bff', 'kafka'], 'record', `record to ${topic}`),
    ...content(headers, record.value?.toString()),
  };
  if (acks === 0)
    yield event(receivedAtMs, ['kafka', 'kafka'], 'note', 'acks=0: no acknowledgement is asked for');
  else if (outcome === 'acknowledged') yield event(settledAtMs, ['kafka', 'bff'], 'ack', 'acknowledged');
  else if (outcome === 'rejected') yield event(settledAtMs, ['kafka', 'bff'], 'fault', 'rejected');
  else yield event(receivedAtMs, ['kafka', 'kafka'], 'fault', 'does not acknowledge');
}

function* exchangeEvents(exchange: Exchange): Generator<TimelineEvent> {
  const { request, answer, sentAtMs, endedAtMs, silence = 'no answer' } = exchange;
  if (endedAtMs === undefined) return;
  const label = `${methodOf(request)} ${targetOf(request)}`;
  yield {
    ...event(sentAtMs, ['client', 'bff'], 'request', label),
    ...content(request.headers, request.body?.toString()),
  };
  for (const call of exchange.calls) yield* callEvents(call);
  for (const record of exchange.records) yield* recordEvents(record);
  if (!answer) yield event(endedAtMs, ['bff', 'bff'], 'fault', silence);
  else {
    const { atMs, status, headers, text } = answer;
    yield {
      ...event(atMs, ['bff', 'client'], 'response', String(status)),
      status,
      ...content(headers, text),
    };
  }
}

export function timelineOf({ exchanges, notes, stage }: Probe): TimelineEvent[] {
  const events = [
    ...notes.map(({ atMs, lane, text }) => event(atMs, [lane, lane], 'note', text)),
    ...exchanges.slice(-MAX_EVENTS / 4).flatMap((exchange) => [...exchangeEvents(exchange)]),
    ...stage.traffic
      .unattributedAfter(exchanges)
      .flatMap(({ call, record }) => [
        ...(call ? callEvents(call) : []),
        ...(record ? recordEvents(record) : []),
      ]),
  ].sort((a, b) => a.atMs - b.atMs);
  const startMs = events[0]?.atMs ?? 0;
  return events
    .slice(-MAX_EVENTS)
    .map((one) => ({ ...one, atMs: Math.round((one.atMs - startMs) * 10) / 10 }));
}
