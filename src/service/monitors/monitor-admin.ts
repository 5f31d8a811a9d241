import type { Database } from '../database/database';
import type { MonitorRow } from '../database/tables';
import { newMonitor, randomMonitorId, requestOf, traceOfMonitor } from './monitor';
import { MonitorStore } from './monitor.store';

/** Endings after which the product or order may or may not exist: a broken answer, and the deadline. */
const UNKNOWN_OUTCOMES = [502, 504];

/** What an operator can see and do. It works on the database alone; a running service makes the attempts. */
export class MonitorAdmin {
  private readonly store: MonitorStore;

  constructor(private readonly database: Database) {
    this.store = new MonitorStore(database);
  }

  /** Monitors that ended with an unknown outcome and were not retried, then pending ones; oldest first. */
  list(limit: number): Promise<MonitorRow[]> {
    return this.database.query((db) =>
      db
        .selectFrom('monitors')
        .selectAll()
        .where('retried_as', 'is', null)
        .where((row) => row.or([row('ended_at_ms', 'is', null), row('status', 'in', UNKNOWN_OUTCOMES)]))
        .orderBy((row) => row('ended_at_ms', 'is', null))
        .orderBy('created_at_ms')
        .limit(limit)
        .execute(),
    );
  }

  /**
   * Makes a pending monitor due now. An ended one never changes (MONITOR-4), so a new monitor takes
   * over its request and its key. Gives the id of the monitor to watch.
   */
  async retry(id: number): Promise<number> {
    const monitor = await this.store.find(id);
    if (!monitor) throw new Error(`There is no monitor ${id}.`);
    if (monitor.status === null) {
      await this.database.query((db) =>
        db
          .updateTable('monitors')
          .set({ due_at_ms: 0 })
          .where('id', '=', id)
          .where('lease', 'is', null)
          .execute(),
      );
      return id;
    }
    if (!UNKNOWN_OUTCOMES.includes(monitor.status)) {
      throw new Error(
        `Monitor ${id} ended with ${monitor.status}, so its outcome is known and it is not retried.`,
      );
    }
    if (monitor.retried_as !== null) return this.retry(monitor.retried_as);

    // The successor is stored first: if this is cut short, the old one is still listed.
    const successorId = randomMonitorId();
    await this.store.add(
      newMonitor(successorId, requestOf(monitor), monitor.subject, traceOfMonitor(monitor)),
    );
    await this.database.query(async (db) => {
      await db
        .updateTable('caller_keys')
        .set({ monitor_id: successorId })
        .where('monitor_id', '=', id)
        .execute();
      await db.updateTable('monitors').set({ retried_as: successorId }).where('id', '=', id).execute();
    });
    return successorId;
  }
}
