// Judges a history by the rules alone. It knows nothing of the service's code, nor of how the run was made.
import { isDeepStrictEqual } from 'node:util';
import { type Event, groupBy, type History, only } from './history';

export const VIOLATIONS = {
  lost: 'a 201 or 202 led to no order, or its monitor vanished or never showed the order',
  doubled: 'one creation, or one key, led to more than one order',
  'wrong-id': 'the id reported is not that of the order created',
  'key-changed': 'attempts for one creation carried different keys',
  unasked: 'an order exists that nobody asked for, or whose caller was told that nothing was done',
  'monitor-mixed-up': 'a creation had two monitors, or a monitor showed another creation',
  'monitor-changed': 'a monitor changed after it had ended',
  'record-missing': 'a search answered 200, and the topic has no record of it',
  'wrong-status': 'an answer that none of the faults can explain',
  crashed: 'a replica ended by itself',
};

export interface Violation {
  kind: keyof typeof VIOLATIONS;
  detail: string;
}

/** After any other failure, or none at all, a creation may have led to one order or to none. */
const NOTHING_DONE = ['order-api-down', 'database-down', 'overloaded', 'too-many-monitors', 'stopping'];
const EXPLAINED = { creation: [201, 202, 503], poll: [200, 404, 503], search: [200, 429, 503] };

const distinct = <T>(values: (T | undefined)[]): T[] =>
  [...new Set(values)].filter((value) => value !== undefined);

export function check(history: History): Violation[] {
  const polls = groupBy(only(history, 'poll'), ({ monitor }) => monitor);
  return [
    ...checkCreations(history, polls),
    ...checkEndings(polls),
    ...checkSearches(history),
    ...checkReplicas(history),
  ];
}

function* checkCreations(history: History, polls: Map<number, Event<'poll'>[]>): Generator<Violation> {
  const creations = groupBy(only(history, 'creation'), ({ mark }) => mark);
  const orders = groupBy(only(history, 'order'), ({ mark }) => mark);
  const attempts = groupBy(only(history, 'attempt'), ({ mark }) => mark);

  for (const mark of distinct([...creations.keys(), ...orders.keys()])) {
    const found = (kind: Violation['kind'], what: string) => ({ kind, detail: `mark ${mark} ${what}` });
    const requests = creations.get(mark) ?? [];
    const ids = (orders.get(mark) ?? []).map(({ id }) => id);
    const keys = distinct((attempts.get(mark) ?? []).map(({ key }) => key));
    const accepted = requests.filter(({ status }) => status === 201 || status === 202);
    const monitors = distinct(accepted.map(({ monitor }) => monitor));
    const looks = monitors.flatMap((monitor) => polls.get(monitor) ?? []);
    const ending = looks.find(({ view }) => view?.response)?.view?.response;

    if (ids.length > 1) yield found('doubled', `led to orders ${ids.join(', ')}`);
    if (keys.length > 1) yield found('key-changed', `went to the Order API under ${keys.length} keys`);
    if (ids.length > 0 && requests.every(({ code }) => NOTHING_DONE.includes(code ?? ''))) {
      yield found('unasked', `led to order ${ids[0]}`);
    }
    if (monitors.length > 1) yield found('monitor-mixed-up', `has monitors ${monitors.join(', ')}`);
    if (looks.some(({ view }) => view && view.request.body.count !== mark)) {
      yield found('monitor-mixed-up', `is not what monitor ${monitors[0]} shows`);
    }
    if (accepted.length === 0) continue;

    if (ids.length === 0) {
      yield found('lost', `got ${accepted[0].status} and led to no order`);
      continue;
    }
    const reported = accepted.filter(({ status }) => status === 201).map(({ id }) => id);
    if (accepted.some(({ status }) => status === 202)) {
      const monitor = `got monitor ${monitors[0]}, which`;
      if (looks.some(({ status }) => status === 404)) yield found('lost', `${monitor} answered 404`);
      else if (!ending) yield found('lost', `${monitor} never ended`);
      else if (ending.statusCode !== 201) yield found('lost', `${monitor} ended with ${ending.statusCode}`);
      else reported.push(ending.body.id);
    }
    for (const id of new Set(reported)) {
      if (!ids.includes(id!)) yield found('wrong-id', `was reported as ${id} and led to ${ids.join(', ')}`);
    }
  }
}

/** A poll that overlaps the first sight of the ending may still show the monitor pending. */
function* checkEndings(polls: Map<number, Event<'poll'>[]>): Generator<Violation> {
  for (const [monitor, looks] of polls) {
    const [first] = looks.filter(({ view }) => view?.response).sort((a, b) => a.endMs - b.endMs);
    if (!first) continue;
    const other = looks.find(
      ({ view, startMs }) =>
        view && (view.response || startMs > first.endMs) && !isDeepStrictEqual(view, first.view),
    );
    if (!other) continue;
    const [before, after] = [first, other].map(({ view }) => JSON.stringify(view));
    yield { kind: 'monitor-changed', detail: `monitor ${monitor} showed ${before}, then ${after}` };
  }
}

function* checkSearches(history: History): Generator<Violation> {
  const published = new Set(only(history, 'record').map(({ productId }) => productId));
  for (const { status, productId } of only(history, 'search')) {
    if (status === 200 && !published.has(productId)) {
      yield { kind: 'record-missing', detail: `the search for product ${productId}` };
    }
  }
}

function* checkReplicas(history: History): Generator<Violation> {
  for (const type of ['creation', 'poll', 'search'] as const) {
    for (const { status, code, startMs } of only(history, type)) {
      if (status === 'no-answer' || EXPLAINED[type].includes(status)) continue;
      yield { kind: 'wrong-status', detail: `a ${type} at ${startMs} ms got ${status} (${code})` };
    }
  }
  for (const { replica, log } of only(history, 'crash')) {
    yield { kind: 'crashed', detail: `replica ${replica}, whose log ends: ${log}` };
  }
}
