// SAFE-7, against scripted brokers. test/interop/kafka/cluster.interop.ts has real ones.
import { setTimeout as sleep } from 'node:timers/promises';
import { UnreplicatedBatches } from '../../../src/service/events/unreplicated-batches';
import { Producer } from '../../../src/service/events/producer';
import { Publisher } from '../../../src/service/events/publisher';
import { readConfig } from '../../../src/service/platform/config/config';
import { eventually } from '../../support/eventually';
import { ERROR, FakeCluster, NO_LEADER } from '../../support/fake-cluster';
import '../../support/lazy-modules';

const OK = 'acknowledged';
const SHORT = { timeoutMs: 2000 };
const ONE_BROKER = { brokers: 1, partitions: 1 };
type Options = Parameters<typeof FakeCluster.start>[0] & {
  timeoutMs?: number;
  before?: (cluster: FakeCluster) => unknown;
  servers?: (cluster: FakeCluster) => string;
};
type Stage = ReturnType<typeof stageOn>;

function stageOn(cluster: FakeCluster, { timeoutMs = 20_000, servers }: Options) {
  const config = readConfig({
    ORDER_API_URL: 'http://127.0.0.1',
    ORDER_API_KEY: 'unused',
    KAFKA_BOOTSTRAP_SERVERS: servers?.(cluster) ?? cluster.addresses.join(),
    KAFKA_PUBLISH_TIMEOUT_MS: String(timeoutMs),
  });
  const unheard: any = { kafka: { record() {} } };
  const [producer, warn] = [new Producer(config), jest.fn()];
  const unreplicated = new UnreplicatedBatches(producer, { warn } as any);
  const publisher = new Publisher(config, producer, unreplicated, unheard, unheard);
  const acknowledged: number[] = [];
  let lastId = 0;
  /** Gives `OK`, or the failure's code. */
  const publish = async (): Promise<string> => {
    const id = ++lastId;
    try {
      await publisher.publish({ id, name: 'Kettle', inventory: 7 });
      acknowledged.push(id);
      return OK;
    } catch (failure: any) {
      return failure.code;
    }
  };
  /** Publishes at a steady pace, and gives the codes of the failures. */
  const failuresOf = async (count: number, gapMs = 5) => {
    const outcomes = [];
    for (let at = 0; at < count; at++) outcomes.push(await sleep(gapMs).then(() => [publish()]));
    return (await Promise.all(outcomes.flat())).filter((outcome) => outcome !== OK);
  };
  /** Publishes until each of these brokers has stored a record. */
  const reach = (brokers = cluster.brokers.map(({ id }) => id)) => {
    const from = cluster.stored.length;
    return eventually(async () => {
      await publish();
      expect(cluster.stored.slice(from).map(({ broker }) => broker)).toEqual(expect.arrayContaining(brokers));
    });
  };
  const { brokers } = cluster;
  return { cluster, brokers, publisher, unreplicated, warn, acknowledged, publish, failuresOf, reach };
}

/** After every test: all that was acknowledged is stored, and nothing twice. */
async function withCluster(options: Options, test: (stage: Stage) => Promise<unknown>) {
  const cluster = await FakeCluster.start(options);
  await options.before?.(cluster);
  const stage = stageOn(cluster, options);
  try {
    stage.publisher.onApplicationBootstrap();
    await test(stage);
    const ids = cluster.stored.map(({ id }) => id);
    expect(ids).toEqual([...new Set(ids)]);
    expect(ids).toEqual(expect.arrayContaining(stage.acknowledged));
  } finally {
    await stage.publisher.onApplicationShutdown();
    await cluster.close();
  }
}

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

it.concurrent('spreads records over every partition, when it is told of one broker only', () =>
  withCluster({ servers: ({ addresses }) => addresses[0] }, ({ cluster, publish }) =>
    eventually(async () => {
      expect(await publish()).toBe(OK);
      expect(new Set(cluster.stored.map(({ partition }) => partition)).size).toBe(6);
    }),
  ),
);

it.concurrent(
  'a frozen broker fails only the records that were sent to it, and is used again once it wakes',
  () =>
    withCluster(SHORT, async ({ brokers: [frozen], failuresOf, reach }) => {
      await reach();
      const before = frozen.batches.length;
      frozen.freeze();

      const failures = await failuresOf(60, 50);

      const sent = frozen.batches.slice(before);
      expect(failures).toEqual(Array(sum(sent)).fill('publish-not-acked'));
      expect(sent.length).toBeGreaterThan(0);
      expect(sent.length).toBeLessThanOrEqual(3);
      frozen.thaw();
      await reach();
    }),
);

it.concurrent('a killed broker fails only the record that it held, and is used again once it is back', () =>
  withCluster({}, async ({ brokers: [killed], failuresOf, publish, reach }) => {
    await reach();
    const before = killed.batches.length;
    killed.freeze();
    const outcomes: Promise<string>[] = [];
    await eventually(() => {
      if (killed.batches.length === before) outcomes.push(publish());
      expect(killed.batches.length).toBeGreaterThan(before);
    });

    await killed.listener.leave();

    const failures = (await Promise.all(outcomes)).filter((outcome) => outcome !== OK);
    expect(failures).toEqual(Array(sum(killed.batches.slice(before))).fill('kafka-down'));
    expect(await failuresOf(30)).toEqual([]);
    killed.thaw();
    await killed.listener.open();
    await reach();
  }),
);

it.concurrent('a broker that is frozen or dead from the start fails nothing', () =>
  withCluster(
    { before: ({ brokers }) => (brokers[0].freeze(), brokers[1].listener.leave()) },
    async ({ failuresOf }) => expect(await failuresOf(30)).toEqual([]),
  ),
);

it.concurrent('a partition without a leader fails nothing', () =>
  withCluster(
    { before: ({ leaders }) => (leaders[0] = NO_LEADER) },
    async ({ cluster, failuresOf, reach }) => {
      await reach();
      cluster.leaders[1] = cluster.leaders[4] = NO_LEADER;
      expect(await failuresOf(30)).toEqual([]);
    },
  ),
);

it.concurrent('a partition that is short of replicas fails nothing', () =>
  withCluster({}, async ({ cluster, failuresOf }) => {
    for (const partition of [0, 1, 3]) cluster.refusals.set(partition, ERROR.tooFewReplicas);
    expect(await failuresOf(30)).toEqual([]);
  }),
);

it.concurrent('a record waits for an election within its time', () =>
  withCluster(ONE_BROKER, async ({ cluster, brokers: [broker], publish }) => {
    expect(await publish()).toBe(OK);
    cluster.leaders[0] = NO_LEADER;
    const outcome = publish();
    await eventually(() => expect(broker.connectionsMade).toBeGreaterThan(2));
    cluster.leaders[0] = 0;
    expect(await outcome).toBe(OK);
  }),
);

it.concurrent('EVENT-5: a record that is refused for all its time fails, and is not sent afterwards', () =>
  withCluster({ ...ONE_BROKER, timeoutMs: 1000 }, async ({ cluster, acknowledged, publish, reach }) => {
    cluster.refusals.set(0, ERROR.tooFewReplicas);
    expect(await publish()).toBe('publish-not-acked');
    await sleep(100);
    cluster.refusals.clear();
    await reach();
    expect(acknowledged).not.toContain(1);
    expect(cluster.stored.map(({ id }) => id)).not.toContain(1);
  }),
);

it.concurrent('leaders that move fail nothing: a refused record goes again', () =>
  withCluster({}, async ({ cluster, brokers, failuresOf, reach }) => {
    await reach();
    cluster.leaders = cluster.leaders.map((leader) => (leader + 1) % 3);
    expect(await failuresOf(30)).toEqual([]);
    expect(sum(brokers.flatMap(({ batches }) => batches))).toBeGreaterThan(cluster.stored.length);
  }),
);

it.concurrent('a rolling restart fails nothing', () =>
  withCluster({}, async ({ cluster, brokers, failuresOf, reach }) => {
    const preferred = cluster.leaders;
    for (const { id, listener, sockets } of brokers) {
      await reach();
      cluster.leaders = preferred.map((leader) => (leader === id ? (id + 1) % 3 : leader));
      expect(await failuresOf(10)).toEqual([]);
      await eventually(() => expect(sockets.size).toBe(0));
      await listener.leave();
      expect(await failuresOf(10)).toEqual([]);
      await listener.open();
      cluster.leaders = preferred;
    }
  }),
);

describe('a leader that is replaced after it has appended a batch', () => {
  const TWO = { brokers: 2, partitions: 1 };

  it.concurrent.each([true, false])(
    'fails nothing, and doubles nothing (its successor has it: %s)',
    (hasTheBatch) =>
      withCluster(TWO, async ({ cluster, brokers, publish }) => {
        expect(await publish()).toBe(OK);
        brokers[0].successor = { id: 1, hasTheBatch };
        expect(await Promise.all([publish(), publish()])).toEqual([OK, OK]);
        expect(await publish()).toBe(OK);
        expect(brokers[1].batches).toEqual([2, 1]);
        expect(cluster.stored.map(({ id }) => id)).toEqual([1, 2, 3, 4]);
      }),
  );

  it.concurrent('fails nothing if it had no producer ids to give at first', () =>
    withCluster(
      { ...TWO, before: (cluster) => (cluster.idError = ERROR.loading) },
      async ({ cluster, brokers, publish }) => {
        brokers[0].successor = { id: 1, hasTheBatch: true };
        const outcome = publish();
        await eventually(() => expect(cluster.idRequests).toBeGreaterThan(3));
        cluster.idError = 0;
        expect(await outcome).toBe(OK);
      },
    ),
  );

  it.concurrent('fails the batch, which is not sent again, in a cluster that gives no producer ids', () =>
    withCluster(
      { ...TWO, before: (cluster) => (cluster.idError = ERROR.forbidden) },
      async ({ brokers, publish }) => {
        brokers[0].successor = { id: 1, hasTheBatch: true };
        expect([await publish(), await publish()]).toEqual(['publish-rejected', OK]);
        expect(brokers[1].batches).toEqual([1]);
      },
    ),
  );

  it.concurrent('fails the batch in its time if no successor comes, and puts it in no other partition', () =>
    withCluster({ ...SHORT, brokers: 2, partitions: 2 }, async ({ brokers, failuresOf, reach }) => {
      await reach();
      brokers[0].successor = { id: NO_LEADER, hasTheBatch: true };
      const before = brokers[0].batches.length;
      const failures = await failuresOf(10, 50);
      expect(failures).toEqual(Array(brokers[0].batches[before]).fill('publish-not-acked'));
    }),
  );
});

describe('a leader whose followers are late', () => {
  const TWO = { brokers: 2, partitions: 1 };
  const late = ({ brokers: [leader] }: FakeCluster) => (leader.errorAfterStoring = ERROR.timedOut);

  // More batches than Kafka remembers of one producer id.
  it.concurrent.each([true, false])(
    'fails, loses and doubles nothing when it is then replaced (its successor has the batches: %s)',
    (hasTheBatches) =>
      withCluster({ ...TWO, before: late }, async ({ cluster, brokers: [leader], unreplicated, publish }) => {
        leader.isUncopied = !hasTheBatches;
        for (let at = 0; at < 20; at++) expect(await publish()).toBe(OK);

        cluster.leaders = [1];

        await eventually(() => expect(unreplicated.bytes).toBe(0));
        expect(cluster.stored).toHaveLength(20);
      }),
  );

  it.concurrent('holds up a shutdown until they have the batch', () =>
    withCluster({ ...TWO, before: late }, async ({ cluster, brokers, publisher, warn, publish }) => {
      brokers[0].isUncopied = true;
      expect(await publish()).toBe(OK);

      const stopped = publisher.onApplicationShutdown();
      cluster.leaders = [1];
      await stopped;

      expect(cluster.stored).toHaveLength(1);
      expect(warn).not.toHaveBeenCalled();
    }),
  );

  it.concurrent('holds it up for one publication at most, and the events are then logged', () =>
    withCluster({ ...TWO, ...SHORT, before: late }, async ({ publisher, warn, publish }) => {
      expect(await publish()).toBe(OK);
      await publisher.onApplicationShutdown();
      expect(warn.mock.calls).toEqual([
        [{ events: [{ id: 1, name: 'Kettle', inventory: 7 }] }, expect.any(String)],
      ]);
    }),
  );

  it.concurrent('fails a batch that has no stamp, or that it has not appended', () =>
    withCluster(
      { ...ONE_BROKER, before: (cluster) => (late(cluster), (cluster.idError = ERROR.forbidden)) },
      async ({ cluster, brokers: [broker], publish }) => {
        expect(await publish()).toBe('publish-rejected');
        cluster.idError = 0;
        cluster.refusals.set(0, ERROR.timedOut);
        expect(await publish()).toBe('publish-rejected');
        expect(broker.batches).toEqual([1, 1]);
      },
    ),
  );
});

it.concurrent('a leader that is cut off from its cluster, and replaced, soon gets no more records', () =>
  withCluster({}, async ({ cluster, brokers: [cutOff], publish, reach }) => {
    await reach();
    cutOff.staleLeaders = cluster.leaders;
    cutOff.errorAfterStoring = ERROR.timedOut;
    cluster.leaders = cluster.leaders.map((leader) => leader || 1);

    // One at a time, since a new connection would bring the news by itself.
    await eventually(async () => {
      const before = cutOff.batches.length;
      for (let at = 0; at < 12; at++) expect(await publish()).toBe(OK);
      expect(cutOff.batches).toHaveLength(before);
    }, 15_000);
  }),
);

it.concurrent('a broker that takes 1.1 s of the 2 s for every answer is kept, also after a reset', () =>
  withCluster({ ...ONE_BROKER, ...SHORT }, async ({ brokers: [broker], publish }) => {
    expect(await publish()).toBe(OK);
    broker.delayMs = 1100;
    expect(await publish()).toBe(OK);
    expect(broker.connectionsMade).toBe(1);

    for (const socket of broker.sockets) socket.resetAndDestroy();

    await eventually(async () => expect(await publish()).toBe(OK), 15_000);
    expect(await publish()).toBe(OK);
  }),
);

it.concurrent('a batch does not wait for the answer to the last, up to 8 connections', () =>
  withCluster(ONE_BROKER, async ({ brokers: [broker], failuresOf, publish }) => {
    broker.delayMs = 100;
    const outcomes: Promise<string>[] = [];
    await eventually(() => {
      outcomes.push(publish());
      expect(broker.sockets.size).toBeGreaterThanOrEqual(4);
    });
    await Promise.all(outcomes);
    expect(await failuresOf(150)).toEqual([]);
    expect(broker.sockets.size).toBeLessThanOrEqual(8);

    const before = broker.batches.length;
    broker.freeze();
    const held: Promise<string>[] = [];
    await eventually(() => {
      held.push(publish());
      expect(broker.batches.length - before).toBeGreaterThanOrEqual(4);
    });
    broker.thaw();
    expect(new Set(await Promise.all(held))).toEqual(new Set([OK]));
  }),
);

it.concurrent('a lone event leaves alone, and events that come together share a request', () =>
  withCluster(ONE_BROKER, async ({ brokers: [broker], publish }) => {
    await publish();
    await Promise.all([publish(), publish(), publish()]);
    expect(broker.batches).toEqual([1, 3]);
    expect(broker.connectionsMade).toBe(1);
  }),
);

it.concurrent('reaches brokers at IPv6 addresses', () =>
  withCluster({ host: '::1' }, async ({ cluster, acknowledged, reach }) => {
    expect(cluster.addresses[0]).toMatch(/^\[::1\]:\d+$/);
    await reach();
    expect(acknowledged).toHaveLength(cluster.stored.length);
  }),
);

it.concurrent('follows a bootstrap name to the address that the broker gives', () =>
  withCluster(
    { ...ONE_BROKER, servers: ({ addresses }) => addresses[0].replace('127.0.0.1', 'localhost') },
    async ({ publish }) => expect(await publish()).toBe(OK),
  ),
);

it.concurrent('leaves no connection open at shutdown', () =>
  withCluster({}, async ({ brokers, publisher, reach }) => {
    await reach();
    await publisher.onApplicationShutdown();
    await eventually(() => expect(brokers.map(({ sockets }) => sockets.size)).toEqual([0, 0, 0]));
  }),
);
