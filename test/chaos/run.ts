import { setTimeout as sleep } from 'node:timers/promises';
import { storedIds } from '../support/real-cluster';
import { Clients } from './clients';
import { withCluster } from './cluster';
import { allOrFirstError, inParallel } from './concurrency';
import { type History, Recorder } from './history';
import { Nemesis } from './nemesis';
import { type Options, planFaults } from './plan';

/** Past this many seconds' worth of unfinished work the load eases, so a slow machine is not swamped. */
const BACKLOG_S = 6;
const LONGEST_GAP_MS = 200;
const CREATIONS_PER_SEARCH = 3;
/** Retries are at most a minute apart, and a slow creation needs up to two. */
const SETTLE_MS = 200_000;
const POLLS_AT_ONCE = 32;

export async function runChaos(options: Options): Promise<History> {
  const { seed } = options;
  const recorder = new Recorder();
  recorder.add({ type: 'run', ...options });

  await withCluster(options, recorder, async (cluster) => {
    const clients = new Clients(seed, cluster, recorder);
    try {
      let [faulting, loading] = [true, true];
      const nemesis = new Nemesis(cluster, clients, recorder);
      await allOrFirstError([
        nemesis.run(planFaults(options)).finally(() => (faulting = false)),
        load(clients, options, () => faulting).finally(() => (loading = false)),
        watchMonitors(clients, () => loading),
      ]);
      await readAgain(clients);
    } finally {
      await clients.close();
    }
    // Nothing may reach the Order API once its orders are counted.
    await Promise.all(cluster.replicas.map((replica) => replica.kill()));
    await cluster.replicas[0].recordListed();
    for (const productId of await storedIds(cluster.kafka.address, cluster.kafka.topic)) {
      recorder.add({ type: 'record', productId });
    }
  });
  recorder.add({ type: 'end', atMs: recorder.nowMs() });
  return recorder.history;
}

/** It goes on past `creations` if need be, so that no fault falls on an idle service. */
async function load(clients: Clients, { creations, rate }: Options, faulting: () => boolean): Promise<void> {
  const open = new Set<Promise<unknown>>();
  let dueAtMs = performance.now();
  for (let mark = 1; mark <= creations || faulting(); mark++) {
    const strain = Math.max(1, (open.size + clients.unendedMonitors().length) / (rate * BACKLOG_S)) ** 2;
    const gapMs = Math.max(1000 / rate, Math.min(LONGEST_GAP_MS, (1000 / rate) * strain));
    dueAtMs = Math.max(dueAtMs + gapMs, performance.now() - 100);
    await sleep(Math.max(0, dueAtMs - performance.now()));
    const work = Promise.all([clients.create(mark), mark % CREATIONS_PER_SEARCH || clients.search(mark)]);
    open.add(work);
    // One that fails stays in the set, and ends the run when it is awaited.
    work.then(() => open.delete(work)).catch(() => undefined);
  }
  await Promise.all(open);
}

async function watchMonitors(clients: Clients, loading: () => boolean): Promise<void> {
  const round = async () => {
    await Promise.all([
      sleep(1000),
      inParallel(clients.unendedMonitors(), POLLS_AT_ONCE, (id) => clients.poll(id)),
    ]);
  };
  while (loading()) await round();
  const untilMs = performance.now() + SETTLE_MS;
  while (clients.unendedMonitors().length > 0 && performance.now() < untilMs) await round();
}

/** By now every frozen replica has woken, and has had its chance to overwrite an ending. */
function readAgain(clients: Clients): Promise<void> {
  return inParallel([...clients.monitors], POLLS_AT_ONCE, async (monitor) => {
    for (let tries = 0; tries < 3; tries++) if (await clients.poll(monitor)) return;
  });
}
