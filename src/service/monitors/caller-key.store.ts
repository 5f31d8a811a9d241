import { Injectable } from '@nestjs/common';
import { Database } from '../database/database';
import type { CallerKeyRow } from '../database/tables';

/** Remembers, for each caller's key, the one key that goes to the Order API and the one monitor (DURABLE-4). */
@Injectable()
export class CallerKeyStore {
  constructor(private readonly database: Database) {}

  /** Stores the row if its key is new. Either way, gives the row that stands: the first writer wins. */
  remember(row: CallerKeyRow): Promise<CallerKeyRow> {
    return this.database.query((db) =>
      db
        .insertInto('caller_keys')
        .values(row)
        .onConflict((conflict) => conflict.column('key_hash').doUpdateSet({ used_at_ms: row.used_at_ms }))
        .returningAll()
        .executeTakeFirstOrThrow(),
    );
  }

  async recordCreated({ key_hash }: CallerKeyRow, id: number): Promise<void> {
    await this.database.query((db) =>
      db.updateTable('caller_keys').set({ created_id: id }).where('key_hash', '=', key_hash).execute(),
    );
  }

  /** Moves a key on from its failed monitor, which must not change. Of those who race, the first wins. */
  async replaceMonitor({ key_hash, monitor_id }: CallerKeyRow, newMonitorId: number): Promise<void> {
    await this.database.query((db) =>
      db
        .updateTable('caller_keys')
        .set({ monitor_id: newMonitorId })
        .where('key_hash', '=', key_hash)
        .where('monitor_id', '=', monitor_id)
        .execute(),
    );
  }

  /** Removes up to `limit` keys last used before the cut-off. A key lasts at least as long as its monitor. */
  async removeUnused(cutOffMs: number, limit: number): Promise<number> {
    const removed = await this.database.query((db) => {
      const old = db
        .selectFrom('caller_keys')
        .leftJoin('monitors', 'monitors.id', 'caller_keys.monitor_id')
        .select('key_hash')
        .where('used_at_ms', '<', cutOffMs)
        .where('monitors.id', 'is', null)
        .limit(limit);
      return (
        db
          .deleteFrom('caller_keys')
          .where('key_hash', 'in', old)
          // PostgreSQL looks again at this, so a key that was used a moment ago stays.
          .where('used_at_ms', '<', cutOffMs)
          .returning('key_hash')
          .execute()
      );
    });
    return removed.length;
  }
}
