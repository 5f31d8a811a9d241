// Judges a history by the rules alone. It knows nothing of the service's code, nor of how the run was made.
import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../src/support/values';
import { type Creation, creationsIn } from './creations';
import { type History, only, type Setup } from './history';
import { misreportsOf } from './misreports';

export const VIOLATIONS = {
  lost: 'a 201 or 202 led to no order, or its monitor vanished, never ended or failed without cause',
  doubled: 'one creation, or one key, led to more than one order',
  misreported: 'an order was denied, or was neither reported nor listed for an operator',
  'wrong-id': 'the id reported is not that of the order created',
  'key-changed': 'attempts for one creation carried different keys',
  unasked: 'an order exists that nobody asked for',
  'monitor-mixed-up': 'a creation had two monitors at once, or a monitor showed another creation',
  'monitor-changed': 'a monitor changed after it had ended',
  'record-missing': 'a search answered 200, and the topic has no record of it',
  'record-doubled': 'the topic has two records of one search',
  'wrong-status': 'an answer that none of the faults can explain',
  crashed: 'a replica ended by itself',
};

export interface Violation {
  kind: keyof typeof VIOLATIONS;
  detail: string;
}

const EXPLAINED = { creation: [201, 202, 503], poll: [200, 404, 503], search: [200, 429, 503] };
/** What becomes of the 400 that a rude Order API answers for a crash. */
const REFUSED = { creation: 400, poll: undefined, search: 502 };

export function check(history: History): Violation[] {
  const [[setup], faults] = [only(history, 'run'), only(history, 'fault')];
  const ofCreations = creationsIn(history).flatMap((creation) => {
    const misreports = [...misreportsOf(creation, faults)].map((what) => ['misreported', what] as const);
    return [...checkCreation(creation), ...checkMonitors(creation, setup), ...misreports].map(
      ([kind, what]) => ({ kind, detail: `mark ${creation.mark} ${what}` }),
    );
  });
  return [...ofCreations, ...checkEndings(history), ...checkSearches(history), ...checkReplicas(history)];
}

type Found = Generator<readonly [Violation['kind'], string]>;

function* checkCreation({ requests, attempts, orders, endings }: Creation): Found {
  const ids = orders.map(({ id }) => id);
  const keys = new Set(attempts.map(({ key }) => key));
  if (ids.length > 1) yield ['doubled', `led to orders ${ids.join(', ')}`];
  if (keys.size > 1) yield ['key-changed', `went to the Order API under ${keys.size} keys`];
  if (ids.length > 0 && requests.length === 0) yield ['unasked', `led to order ${ids[0]}`];
  if (requests.some(({ status, monitor }) => status === 202 && !monitor)) yield ['lost', 'got no monitor'];

  const reported = [
    ...requests.filter(({ status }) => status === 201).map(({ id }) => id),
    ...[...endings.values()].filter((ending) => ending?.statusCode === 201).map((ending) => ending!.body.id),
  ];
  for (const id of new Set(reported)) {
    if (ids.length === 0) yield ['lost', `was reported as ${id} and led to no order`];
    else if (!ids.includes(id!)) yield ['wrong-id', `was reported as ${id} and led to ${ids.join(', ')}`];
  }
}

/** A monitor may fail only if it must not retry (ONCE-4), or if the Order API refused a retry. */
function* checkMonitors({ mark, attempts, polls, endings }: Creation, setup?: Setup): Found {
  const mayEndWith = (status: number) =>
    status === 201 || setup?.ignoresKeys || (status === 400 && attempts.some((one) => one.status === 400));
  for (const [monitor, looks] of polls) {
    const [status, which] = [endings.get(monitor)?.statusCode, `got monitor ${monitor}, which`];
    if (looks.some((look) => look.status === 404)) yield ['lost', `${which} answered 404`];
    else if (!status) yield ['lost', `${which} never ended`];
    else if (!mayEndWith(status)) yield ['lost', `${which} ended with ${status}`];
    if (looks.some(({ view }) => view && view.request.body.count !== mark)) {
      yield ['monitor-mixed-up', `is not what monitor ${monitor} shows`];
    }
  }
  // A failure is tried afresh, with a monitor of its own (DURABLE-4).
  const unfailed = [...endings].filter(([, ending]) => (ending?.statusCode ?? 201) === 201);
  if (unfailed.length > 1)
    yield ['monitor-mixed-up', `has monitors ${unfailed.map(([id]) => id).join(', ')}`];
}

/** A poll that overlaps the first sight of the ending may still show the monitor pending. */
function* checkEndings(history: History): Generator<Violation> {
  for (const [monitor, looks] of groupBy(only(history, 'poll'), (poll) => poll.monitor)) {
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
  const published = groupBy(only(history, 'record'), ({ productId }) => productId);
  for (const [productId, { length }] of published) {
    if (length > 1) yield { kind: 'record-doubled', detail: `product ${productId}, ${length} times` };
  }
  for (const { status, productId } of only(history, 'search')) {
    if (status === 200 && !published.has(productId)) {
      yield { kind: 'record-missing', detail: `the search for product ${productId}` };
    }
  }
}

function* checkReplicas(history: History): Generator<Violation> {
  const isRude = only(history, 'run')[0]?.rude;
  for (const type of ['creation', 'poll', 'search'] as const) {
    for (const { status, code, startMs } of only(history, type)) {
      if (status === 'no-answer' || EXPLAINED[type].includes(status)) continue;
      if (isRude && REFUSED[type] === status) continue;
      yield { kind: 'wrong-status', detail: `a ${type} at ${startMs} ms got ${status} (${code})` };
    }
  }
  for (const { replica, log } of only(history, 'crash')) {
    yield { kind: 'crashed', detail: `replica ${replica}, whose log ends: ${log}` };
  }
}
