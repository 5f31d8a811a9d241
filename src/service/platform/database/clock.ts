import { sql, type Kysely } from 'kysely';
import type { DatabaseKind, Tables } from './tables';

const SET_EVERY_MS = 10_000;
/** A reading that took longer says little about the time. */
const MAX_ROUND_TRIP_MS = 500;

const NOW_SECONDS = {
  sqlite: sql<{ now: number }>`select unixepoch('subsec') as now`,
  postgres: sql<{ now: string }>`select extract(epoch from clock_timestamp()) as now`,
};

/**
 * The database's time, by which leases, deadlines and retention go (SAFE-9). Between readings it follows the
 * monotonic clock, so a replica whose own clock is wrong, or jumps, still agrees with the others.
 */
export class DatabaseClock {
  private offsetMs = performance.timeOrigin;
  private setAtMs = -Infinity;

  nowMs(): number {
    return Math.round(this.offsetMs + performance.now());
  }

  async set(db: Kysely<Tables>, kind: DatabaseKind, maxRoundTripMs: number = Infinity): Promise<void> {
    const askedAtMs = (this.setAtMs = performance.now());
    const [row] = (await NOW_SECONDS[kind].execute(db)).rows;
    const nowMs = performance.now();
    if (nowMs - askedAtMs <= maxRoundTripMs) this.offsetMs = Number(row?.now) * 1000 - nowMs;
  }

  async setIfDue(db: Kysely<Tables>, kind: DatabaseKind): Promise<void> {
    if (performance.now() - this.setAtMs > SET_EVERY_MS) await this.set(db, kind, MAX_ROUND_TRIP_MS);
  }
}
