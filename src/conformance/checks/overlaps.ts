// A request that is under way must not lend its call, its answer or its acknowledgement to one that is like it.
import type { BrokerRule } from '../../sandbox/kafka/capture-broker';
import type { WrittenCheck } from '../check';
import type { Data } from '../data';
import type { Fields } from '../json';
import type { Probe } from '../probe';
import { CREATIONS, type Draft, ORDERS, SEARCH } from '../stage/request';
import { overlapping } from './together';

const OVERLAP_MS = 350;

function likeSearch({ from, to, type, pageSize }: Data, differences: Fields = {}): Draft {
  return { to: SEARCH, with: { 'from-date': from, 'to-date': to, type, pageSize, ...differences } };
}

/** The second request is sent while the Order API is at work on the first, and has an answer of its own. */
async function pair(probe: Probe, drafts: (first: Data, second: Data) => [Draft, Draft]): Promise<void> {
  const [data, other] = [probe.data.next(), probe.data.next()];
  const [first, second] = drafts(data, other);
  const product = { type: second.with?.type ?? data.type, createdOn: data.from };
  probe.given({ orderApi: [{ fault: 'delay', delayMs: OVERLAP_MS }] }, data);
  probe.given({ products: [product, product] }, other);
  await overlapping(
    probe,
    'calls',
    () => probe.send(first, { data, together: true }),
    () => probe.send(second, { data: other, together: true }),
  );
}

const late = (delayMs: number): BrokerRule => ({ fault: 'ack-late', delayMs, times: 1 });

/** What the broker does with a first record and with a second. */
const ACKNOWLEDGEMENTS: Record<string, BrokerRule[]> = {
  rejected: [late(OVERLAP_MS), { fault: 'reject', times: 1 }],
  'acknowledged-later': [late(OVERLAP_MS), late(2 * OVERLAP_MS)],
  'acknowledged-sooner': [late(2 * OVERLAP_MS)],
};

export const OVERLAP_CHECKS: WrittenCheck[] = [
  {
    id: 'search/alike-side-by-side',
    title: 'Searches under way together that are the same, or differ in one input, each make their own call',
    covers: ['SEARCH-1', 'SEARCH-2', 'EVENT-1'],
    exclusive: 'kafka',
    async run(probe) {
      await pair(probe, (data) => [likeSearch(data), likeSearch(data)]);
      await pair(probe, (data) => [likeSearch(data), likeSearch(data, { pageSize: 1 })]);
      await pair(probe, (data) => [likeSearch(data), likeSearch(data, { type: data.otherType })]);
    },
  },
  {
    id: 'creation/alike-side-by-side',
    title: 'Creations under way together with the same fields are two creations',
    covers: ['CREATE-2'],
    exclusive: 'all',
    async run(probe) {
      for (const to of CREATIONS) {
        await pair(probe, ({ name, type, inventory, product, count }) => {
          const body = to === 'POST /orders' ? { productid: product, count } : { name, type, inventory };
          const draft = { to, body };
          return [draft, draft];
        });
      }
    },
  },
  {
    id: 'orders/side-by-side',
    title: 'Reads of orders under way together each get the orders that they asked for',
    covers: ['ORDERS-1', 'ORDERS-2'],
    exclusive: 'all',
    async run(probe) {
      const lookUp = ({ order }: Data): Draft => ({ to: ORDERS, with: { orderId: order } });
      await pair(probe, (first, second) => [lookUp(first), lookUp(second)]);
      await pair(probe, (first) => [lookUp(first), { to: ORDERS }]);
    },
  },
  ...Object.entries(ACKNOWLEDGEMENTS).map(([name, rules]): WrittenCheck => ({
    id: `events/second-record-${name}`,
    title: `Of two records of one product, each answers for its own search (the second is ${name.replace('-', ' ')})`,
    covers: ['EVENT-4', 'EVENT-1', 'EVENT-5'],
    exclusive: 'kafka',
    async run(probe) {
      const [{ data }, other] = [probe, probe.data.next()];
      const given = { products: [data.aProduct()] };
      for (const one of [data, other]) probe.given(given, one);
      probe.dependencies.kafkaDoes(rules);
      await overlapping(
        probe,
        'records',
        () => probe.send(likeSearch(data)),
        () => probe.send(likeSearch(data), { data: other }),
      );
    },
  })),
  {
    id: 'events/acknowledged-after-its-503',
    title: 'An acknowledgement that comes too late for its own search does not count for the next',
    covers: ['EVENT-4', 'EVENT-5'],
    exclusive: 'kafka',
    async run(probe) {
      const { publishMs, slackMs } = probe.stage.limits;
      probe.dependencies.kafkaDoes([late(publishMs + slackMs / 2), late(slackMs)]);
      await probe.send({ to: SEARCH });
      await probe.send({ to: SEARCH }, { data: probe.data.next() });
    },
  },
];
