// SAFE-7, against three Apache Kafka brokers and six partitions. Kafka's timeouts are the defaults on both sides.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../../support/eventually';
import { RealCluster, REPLICATED, storedIds } from '../../support/real-cluster';
import { type ServiceProcess, startServiceProcess } from '../../support/service-process';
import { SlowRelay } from './slow-relay';

const SEARCH_GAP_MS = 50;
/** EVENT-6 */
const RECOVERY_MS = 15_000;
/** A broker has at most 8 connections, and at this rate each has about one record under way. */
const ON_THEIR_WAY = 8;

let cluster: RealCluster;
let relays: SlowRelay[];
let service: ServiceProcess;
let topic: string;
let [topics, lastId, orderApiDelayMs] = [0, 0, 0];
/** The products of the searches that were answered 200. */
let answered: number[];

/** Each search finds a product of its own, so that its record can be told from all others. */
const orderApi = createServer((_request, response) => {
  const product = { id: ++lastId, name: 'Kettle', type: 'gadget', inventory: 7, createdOn: '2024-05-06' };
  setTimeout(() => response.end(JSON.stringify([product])), orderApiDelayMs);
});

beforeAll(async () => {
  await once(orderApi.listen(0, '127.0.0.1'), 'listening');
  relays = await Promise.all([1, 2, 3].map(() => SlowRelay.start()));
  cluster = await RealCluster.start({ relays: relays.map(({ address }) => address) });
  for (const [at, relay] of relays.entries()) relay.target = cluster.behindRelays[at];
});
afterEach(async () => {
  await service?.stop();
  for (const relay of relays) relay.delayMs = 0;
  orderApiDelayMs = 0;
});
afterAll(async () => {
  orderApi.close();
  for (const relay of relays) relay.close();
  await cluster?.stop();
});

async function serve(servers = cluster.address): Promise<void> {
  service = await startServiceProcess({
    ORDER_API_URL: `http://127.0.0.1:${(orderApi.address() as AddressInfo).port}`,
    ORDER_API_KEY: 'key-of-the-order-api',
    ORDER_API_TIMEOUT_MS: '10000',
    KAFKA_BOOTSTRAP_SERVERS: servers,
    KAFKA_TOPIC: topic,
  });
}

/** Serves a new topic, and searches until all is warm: a cold JVM is slow over its first records. */
async function begin(servers = cluster.address): Promise<void> {
  [topic, answered] = [`searches-${++topics}`, []];
  await cluster.createTopic(topic);
  await serve(servers);
  await eventually(async () => expect((await searchDuring(() => sleep(1000))).failures).toEqual([]));
}

/** Gives the failure, if any. */
async function search(): Promise<string[]> {
  const url = `${service.url}/findAvailableProducts?from-date=2024-01-01&to-date=2024-12-31`;
  const response = await fetch(url, { headers: { pageSize: '1' } });
  const body = await response.text();
  if (!response.ok) return [`${response.status} ${response.headers.get('error-code')}`];
  answered.push(JSON.parse(body)[0].id);
  return [];
}

/** Begins 20 searches a second for as long as the trouble lasts. */
async function searchDuring(trouble: () => Promise<unknown>) {
  const searches: Promise<string[]>[] = [];
  const beganAtMs = performance.now();
  const timer = setInterval(() => {
    while (searches.length < (performance.now() - beganAtMs) / SEARCH_GAP_MS) searches.push(search());
  }, SEARCH_GAP_MS);
  await trouble().finally(() => clearInterval(timer));
  return { count: searches.length, failures: (await Promise.all(searches)).flat() };
}

async function expectEachStoredOnce(): Promise<void> {
  // A record can be read only when its followers have it too.
  const ids = await eventually(async () => {
    const stored = await storedIds(cluster.address, topic);
    expect(answered.filter((id) => !stored.includes(id))).toEqual([]);
    return stored;
  });
  expect(ids.filter((id, at) => ids.indexOf(id) !== at)).toEqual([]);
}

/** Resolves when the first broker sees these leaders. */
const leadersAre = (wanted: (leaders: number[]) => boolean) =>
  eventually(async () => {
    await sleep(500);
    const leaders = (await cluster.partitions(topic, cluster.nodes[0])).map(({ leader }) => leader);
    expect({ leaders, wanted: wanted(leaders) }).toMatchObject({ wanted: true });
  }, 60_000);

const thirdIsReplaced = () => leadersAre((leaders) => leaders.every((id) => id === 1 || id === 2));

it('fails only the searches on their way to a frozen broker, and at most 5%', async () => {
  await begin();
  const frozen = cluster.nodes[2];

  const { count, failures } = await searchDuring(async () => {
    frozen.freeze();
    await Promise.all([thirdIsReplaced(), sleep(process.env.FULL ? 30_000 : 10_000)]).finally(() =>
      frozen.thaw(),
    );
  });
  const afterwards = await searchDuring(() => cluster.whole(topic));

  if (process.env.FULL) console.log(`${failures.length} of ${count} searches failed during the freeze.`);
  expect(failures).toEqual(failures.map(() => '503 publish-not-acked'));
  expect(failures.length).toBeLessThanOrEqual(Math.min(ON_THEIR_WAY, 0.05 * count));
  expect(afterwards.failures).toEqual([]);
  await expectEachStoredOnce();
});

it('fails only the searches on their way to a killed broker, and none for a partition without a leader', async () => {
  await begin();
  const oneOnTheThirdAlone = [[3], ...REPLICATED.slice(1)];
  await cluster.reassign(topic, oneOnTheThirdAlone);
  const killed = cluster.nodes[2];

  try {
    const { failures } = await searchDuring(async () => {
      await killed.kill();
      await leadersAre(([first, ...rest]) => first === -1 && rest.every((id) => id === 1 || id === 2));
    });
    expect(failures).toEqual(failures.map(() => '503 kafka-down'));
    expect(failures.length).toBeLessThanOrEqual(ON_THEIR_WAY);

    expect((await searchDuring(() => sleep(1500))).failures).toEqual([]);
    await service.stop();
    await serve();
    expect((await searchDuring(() => sleep(1500))).failures).toEqual([]);
  } finally {
    await cluster.restart([killed]);
    await cluster.whole(topic, oneOnTheThirdAlone);
  }
  await expectEachStoredOnce();
});

it('fails no search while every leader moves', async () => {
  await begin();

  const { failures } = await searchDuring(async () => {
    await cluster.reassign(
      topic,
      REPLICATED.map(([first, ...rest]) => [...rest, first]),
    );
    await cluster.reassign(topic, REPLICATED);
    await sleep(1000);
  });

  expect(failures).toEqual([]);
  await expectEachStoredOnce();
});

it('loses no record that a leader took alone, when its late follower then replaces it', async () => {
  await begin();
  const firstThenThird = REPLICATED.map(() => [1, 3]);
  await cluster.reassign(topic, firstThenThird);
  const [leader, , follower] = cluster.nodes;
  const before = answered.length;

  follower.freeze();
  await searchDuring(() => sleep(1500));
  await leader.kill();
  follower.thaw();
  await leader.launch();
  await cluster.whole(topic, firstThenThird);

  expect(answered.length).toBeGreaterThan(before);
  await expectEachStoredOnce();
});

it('fails no search through a rolling restart', async () => {
  await begin();

  const { failures } = await searchDuring(async () => {
    for (const node of cluster.nodes) {
      await node.kill('SIGTERM');
      await node.launch();
      await cluster.whole(topic);
    }
  });

  expect(failures).toEqual([]);
  await expectEachStoredOnce();
});

describe('with brokers at IPv6 addresses that answer late', () => {
  const servers = () => relays.map(({ address }) => address).join();

  it('recovers when they take 1.1 s of the 2 s allowed, and the connections are reset', async () => {
    await begin(servers());
    for (const relay of relays) relay.delayMs = 1100;
    expect(await search()).toEqual([]);

    for (const relay of relays) expect(relay.reset()).toBeGreaterThan(0);

    await eventually(async () => expect(await search()).toEqual([]), RECOVERY_MS);
    expect([...(await search()), ...(await search())]).toEqual([]);
    await expectEachStoredOnce();
  });

  // `npm run bench` measures what this gains.
  it('lets no batch wait for the last, with 20 ms to each dependency and 64 callers', async () => {
    await begin(servers());
    orderApiDelayMs = 20;
    for (const relay of relays) relay.delayMs = 20;
    const round = async () => {
      const caller = async () => [...(await search()), ...(await search()), ...(await search())];
      return (await Promise.all(Array.from({ length: 64 }, caller))).flat();
    };
    // These open the connections, and waiting for that does not count.
    const failures = [...(await round()), ...(await round())];
    for (const relay of relays) relay.mostWaiting = 0;

    await eventually(async () => {
      failures.push(...(await round()));
      expect(Math.min(...relays.map(({ mostWaiting }) => mostWaiting))).toBeGreaterThan(1);
    });

    expect(failures).toEqual([]);
    await expectEachStoredOnce();
  });
});
