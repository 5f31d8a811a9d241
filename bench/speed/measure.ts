import type { Rig } from './rig';
import type { Server } from './server';
import { requestFor, type Workload } from './workloads';
import { load, type Round } from './wrk';

export interface Cell {
  workload: string;
  connections: number;
  contender: string;
  /** The rounds that had no error. */
  rounds: Round[];
  voided: number;
}

export interface Plan {
  rounds: number;
  seconds: number;
  connections?: number[];
}

/** The rows that the targets are judged on get this many times the rounds. A rate varies more than a latency. */
const ROUND_FACTORS: Record<string, number> = { 'search-20ms 64': 3, 'search 64': 7 };
const MAX_WARM_UP_RUNS = 30;
const warmed = new WeakSet<Server>();

/** Loads a server until it stops getting faster. Compilers work in fits and starts, the JVM's most of all. */
async function warmUp(server: Server, run: () => Promise<Round>): Promise<number> {
  const patience = (warmed.has(server) ? 1 : 4) + Number(server.contender.server === 'spring');
  warmed.add(server);
  let best = 0;
  for (let runs = 0, flat = 0; flat < patience && runs < MAX_WARM_UP_RUNS; runs++) {
    const { perSecond } = await run();
    flat = perSecond > best * 1.1 ? 0 : flat + 1;
    best = Math.max(best, perSecond);
  }
  return best;
}

/** Gives every server the workload in turn, round after round, so that a change in the machine hits them all. */
export async function measure(workload: Workload, servers: Server[], rig: Rig, plan: Plan): Promise<Cell[]> {
  await rig.delayBy(workload.delayMs ?? 0);
  const entrants = [];
  for (const server of servers) {
    const request = await requestFor(workload, server.url);
    entrants.push({ server, request, rate: await warmUp(server, () => load(server, request, 64, 2)) });
  }

  const cells: Cell[] = [];
  const publishes = workload.id.startsWith('search') && workload.launch !== 'real-kafka';
  for (const connections of workload.connections.filter(
    (count) => plan.connections?.includes(count) ?? true,
  )) {
    const row = servers.map(({ contender }): Cell => ({
      workload: workload.id,
      connections,
      contender: contender.id,
      rounds: [],
      voided: 0,
    }));
    const rounds = plan.rounds * (ROUND_FACTORS[`${workload.id} ${connections}`] ?? 1);
    for (let round = 0; round < rounds; round++) {
      for (const [at, { server, request, rate }] of entrants.entries()) {
        // Long enough for a slow server to answer every connection.
        const seconds = Math.max(
          plan.seconds,
          Math.ceil((1.5 * connections) / Math.max(rate, 256 * Number(request.status === 202), 10)),
        );
        const recordsBefore = await rig.records();
        const result = await load(server, request, connections, seconds);
        const unpublished = publishes && (await rig.records()) - recordsBefore < result.requests;
        if (result.errors > 0 || result.requests === 0 || unpublished) row[at].voided++;
        else row[at].rounds.push(result);
      }
    }
    console.error(`${workload.title}, ${connections} connections: done`);
    cells.push(...row);
  }
  return cells;
}
