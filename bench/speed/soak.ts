// Ten minutes of searches, creations and deferred creations at once. Memory must not climb once it is warm.
import { setTimeout as sleep } from 'node:timers/promises';
import { serving } from './contenders';
import { median } from './report';
import { startRig } from './rig';
import { startServer } from './server';
import { ORDER, type Request, SEARCH, send, SLOW_ORDER } from './workloads';

const MINUTES = Number(process.argv[2] ?? 10);
const MAX_GROWTH = 1.1;
/** Requests that each client sends in a second, if it is answered in time. */
const CLIENTS: [Request, clients: number, perSecond: number][] = [
  [SEARCH, 20, 25],
  [ORDER, 4, 25],
  [SLOW_ORDER, 20, 1],
];

async function main() {
  const rig = await startRig();
  const server = await startServer(serving(), { ...rig.settings, MONITOR_RETENTION_MS: '60000' });
  const endAtMs = Date.now() + MINUTES * 60_000;
  const answers: Record<number, number> = {};

  async function client(request: Request, perSecond: number) {
    while (Date.now() < endAtMs) {
      const [answer] = await Promise.all([send(server.url, request), sleep(1000 / perSecond)]);
      await answer.arrayBuffer();
      answers[answer.status] = (answers[answer.status] ?? 0) + 1;
    }
  }
  const clients = CLIENTS.flatMap(([request, length, perSecond]) =>
    Array.from({ length }, () => client(request, perSecond)),
  );

  const byMinute: number[] = [];
  for (let minute = 1; minute <= MINUTES; minute++) {
    const samples = [];
    for (let at = 0; at < 12; at++) samples.push(await sleep(5000).then(server.residentMiB));
    byMinute.push(median(samples));
    console.log(`minute ${minute}: ${Math.round(median(samples))} MiB`);
  }
  await Promise.all(clients);
  await server.stop();
  rig.close();

  const growth = byMinute.at(-1)! / byMinute[Math.min(2, byMinute.length - 1)];
  console.log(`answers by status: ${JSON.stringify(answers)}; last minute over third: ${growth.toFixed(2)}`);
  process.exitCode = growth <= MAX_GROWTH ? 0 : 1;
}

process.on('SIGINT', () => process.exit(130)).on('SIGTERM', () => process.exit(143));
void main();
