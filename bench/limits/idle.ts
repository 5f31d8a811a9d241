import { setTimeout as sleep } from 'node:timers/promises';
import { type DatabaseName, withDatabase } from './databases';
import { atMost, type Figure } from './figure';
import { OpenLoop } from './open-loop';
import { withRig } from './rig';

const SETTLE_MS = 10_000;
/** Long, because V8 spends some 300 ms on shrinking its heap once, soon after the work ends. */
const WATCH_MS = 120_000;

/** SAFE-5. It has served searches first, so its connections to Kafka and the Order API are open. */
export async function idle(): Promise<Figure[]> {
  return [await idleOn('SQLite'), await idleOn('PostgreSQL')];
}

function idleOn(database: DatabaseName): Promise<Figure> {
  return withDatabase(database, (DATABASE_URL) =>
    withRig({ settings: { DATABASE_URL } }, async (service) => {
      const load = new OpenLoop(service.url);
      await load.offer(10, 1);
      await load.close();
      await sleep(SETTLE_MS);
      const beforeMs = service.cpuMs();
      await sleep(WATCH_MS);
      return atMost(
        `Share of one core, on ${database}`,
        ((service.cpuMs() - beforeMs) / WATCH_MS) * 100,
        1,
        '%',
      );
    }),
  );
}
