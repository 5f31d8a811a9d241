// A run in which nothing went wrong proves nothing. This says what a history put to the test, and what it did not.
import { groupBy } from '../../src/support/values';
import { type Event, type FaultKind, type History, only, type Setup } from './history';

/** How long the service's leases last. */
export const LEASE_MS = 6000;

/** How long Kafka takes to notice that a broker is lost. */
export const BROKER_SESSION_MS = 9000;

export function faultKinds({ database, captureBroker }: Setup): FaultKind[] {
  return [
    'kill-replica',
    'freeze-replica',
    'restart-kafka',
    ...(captureBroker ? [] : ['lose-kafka-broker' as const]),
    ...(database === 'postgres' ? ['restart-postgres' as const] : []),
    'order-api-hangs',
    'order-api-drops',
    'order-api-fails',
  ];
}

/** Whether the history shows that the fault struck work under way. */
export function hit(fault: Event<'fault'>, history: History, { database, ignoresKeys }: Setup): boolean {
  const during = (atMs: number) => atMs >= fault.startMs && atMs <= fault.endMs;
  const answered = (...codes: string[]) =>
    history.some((event) => 'code' in event && codes.includes(event.code ?? '') && during(event.endMs));
  const attempts = () => only(history, 'attempt').filter(({ atMs }) => during(atMs));

  switch (fault.kind) {
    case 'kill-replica':
      return fault.held !== undefined;
    case 'freeze-replica': {
      if (fault.held === undefined || fault.endMs - fault.startMs <= LEASE_MS) return false;
      if (database === 'sqlite') return true;
      // Another replica has taken over. Where it must not call again, it ends the monitor.
      if (ignoresKeys) {
        const ends = ({ view, endMs }: Event<'poll'>) =>
          view?.response && during(endMs) && view.request.body.count === fault.held;
        return only(history, 'poll').some(ends);
      }
      return attempts().some(({ mark, replica }) => mark === fault.held && replica !== fault.replica);
    }
    case 'restart-postgres':
      return answered('database-down', 'outcome-unknown');
    case 'restart-kafka':
      return answered('kafka-down', 'publish-not-acked', 'publish-rejected');
    case 'lose-kafka-broker':
      // The other two have carried a search, and Kafka has had time to move the partitions.
      return (
        fault.endMs - fault.startMs > BROKER_SESSION_MS &&
        only(history, 'search').some((one) => one.status === 200 && during(one.startMs) && during(one.endMs))
      );
    case 'order-api-fails': {
      const errors = only(history, 'creation').filter(
        ({ code, endMs }) => code?.startsWith('order-api') && during(endMs),
      );
      return ['none', 'unknown'].every((word) => errors.some(({ outcome }) => outcome === word));
    }
    default:
      return attempts().some(({ met }) => met === fault.kind);
  }
}

export function tally(history: History) {
  const [setup] = only(history, 'run');
  const creations = [...groupBy(only(history, 'creation'), ({ mark }) => mark).values()];
  const count = (test: (requests: Event<'creation'>[]) => boolean) => creations.filter(test).length;
  const got = (status: number) => (requests: Event<'creation'>[]) =>
    requests.some((request) => request.status === status);
  const endings = only(history, 'poll').filter(({ view }) => view?.response);
  const faults = only(history, 'fault');

  return {
    creations: creations.length,
    keyed: count(([{ keyed }]) => keyed),
    resent: count((requests) => requests.length > 1),
    created: count((requests) => got(201)(requests) && !got(202)(requests)),
    deferred: count(got(202)),
    cutOff: count((requests) => requests.some(({ status }) => status === 'no-answer')),
    orders: only(history, 'order').length,
    completed: new Set(
      endings.filter(({ view }) => view?.response?.statusCode === 201).map(({ monitor }) => monitor),
    ).size,
    listed: new Set(only(history, 'listed').map(({ mark }) => mark)).size,
    readAgain: [...groupBy(endings, ({ monitor }) => monitor).values()].filter(({ length }) => length > 1)
      .length,
    searches: only(history, 'search').length,
    found: only(history, 'search').filter(({ status }) => status === 200).length,
    faults: faultKinds(setup).map((kind) => {
      const made = faults.filter((fault) => fault.kind === kind);
      return { kind, made: made.length, hit: made.filter((fault) => hit(fault, history, setup)).length };
    }),
  };
}

/** The reasons why a history without violations would still be no proof. */
export function gaps(history: History): string[] {
  const {
    creations,
    keyed,
    resent,
    created,
    deferred,
    completed,
    cutOff,
    readAgain,
    searches,
    found,
    faults,
  } = tally(history);
  const twentieth = (total: number) => Math.max(5, Math.ceil(total / 20));
  const sum = (field: 'made' | 'hit') => faults.reduce((total, fault) => total + fault[field], 0);
  const demands: [what: string, seen: number, least: number][] = [
    ['creations with a key', keyed, twentieth(creations)],
    ['creations without a key', creations - keyed, twentieth(creations)],
    ['keys sent more than once', resent, twentieth(creations)],
    ['creations answered 201', created, twentieth(creations)],
    ['creations answered 202', deferred, twentieth(creations)],
    ['monitors that ended with 201', completed, twentieth(deferred)],
    ['creations whose caller was cut off', cutOff, 1],
    ['monitors read again after they ended', readAgain, deferred],
    ['searches answered 200', found, twentieth(searches)],
    ['faults that hit work under way', sum('hit'), Math.ceil(sum('made') * 0.75)],
    ...faults.map(({ kind, hit }): [string, number, number] => [`${kind} faults that hit`, hit, 1]),
  ];
  return demands
    .filter(([, seen, least]) => seen < least)
    .map(([what, seen, least]) => `${what}: ${seen}, and at least ${least} are needed`);
}
