import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { sql, type Updateable } from 'kysely';
import { Database } from '../database/database';
import type { MonitorRow } from '../database/tables';
import type { MonitorResponse } from './monitor';

/** The monitor row is the job: whoever holds its lease works on it, and only the holder can change it. */
@Injectable()
export class MonitorStore {
  constructor(private readonly database: Database) {}

  /** Resolves once it is on disk (DURABLE-1). Requests that share a caller's key add the same monitor. */
  async add(monitor: MonitorRow): Promise<void> {
    await this.database.query((db) =>
      db
        .insertInto('monitors')
        .values(monitor)
        .onConflict((conflict) =>
          conflict
            .column('id')
            .doUpdateSet({ subject: monitor.subject })
            // Should two creations ever draw the same id, the second fails rather than vanishes.
            .where('monitors.idempotency_key', '=', monitor.idempotency_key),
        )
        .returning('id')
        .executeTakeFirstOrThrow(),
    );
  }

  find(id: number): Promise<MonitorRow | undefined> {
    return this.database.query((db) =>
      db.selectFrom('monitors').selectAll().where('id', '=', id).executeTakeFirst(),
    );
  }

  async countPending(): Promise<number> {
    const { count } = await this.database.query((db) =>
      db
        .selectFrom('monitors')
        .select((row) => row.fn.countAll<number>().as('count'))
        .where('ended_at_ms', 'is', null)
        .executeTakeFirstOrThrow(),
    );
    return count;
  }

  /** The least value of a time among pending monitors. */
  async earliest(time: 'due_at_ms' | 'created_at_ms'): Promise<number | undefined> {
    const row = await this.database.query((db) =>
      db
        .selectFrom('monitors')
        .select(time)
        .where('ended_at_ms', 'is', null)
        .orderBy(time)
        .limit(1)
        .executeTakeFirst(),
    );
    return row?.[time];
  }

  /** Leases up to `limit` monitors that are due, longest overdue first (DURABLE-2). */
  lease(limit: number, nowMs: number, untilMs: number): Promise<MonitorRow[]> {
    return this.database.query((db) => {
      const due = db
        .selectFrom('monitors')
        .select('id')
        .where('ended_at_ms', 'is', null)
        .where('due_at_ms', '<=', nowMs)
        .orderBy('due_at_ms')
        .limit(limit);
      return (
        db
          // Chosen once: PostgreSQL may run a plain subquery again for each row, and lease past the limit.
          .with(
            (cte) => cte('due').materialized(),
            // SQLite has one writer at a time, and no row locks.
            () => (this.database.kind === 'postgres' ? due.forUpdate().skipLocked() : due),
          )
          .updateTable('monitors')
          .set((row) => ({ lease: randomUUID(), due_at_ms: untilMs, attempts: row('attempts', '+', 1) }))
          .where('id', 'in', (row) => row.selectFrom('due').select('due.id'))
          .returningAll()
          .execute()
      );
    });
  }

  renew(monitor: MonitorRow, untilMs: number): Promise<boolean> {
    return this.updateLeased(monitor, { due_at_ms: untilMs });
  }

  postpone(monitor: MonitorRow, dueAtMs: number, notBeforeMs: number): Promise<boolean> {
    return this.updateLeased(monitor, { lease: null, due_at_ms: dueAtMs, not_before_ms: notBeforeMs });
  }

  /** An ended monitor is never leased again, so it never changes (MONITOR-4). */
  end(monitor: MonitorRow, response: MonitorResponse): Promise<boolean> {
    const ending = {
      ended_at_ms: Date.now(),
      status: response.statusCode,
      response: JSON.stringify(response),
    };
    return this.updateLeased(monitor, { lease: null, ...ending });
  }

  /** Spreads over the coming window the monitors that are due after it, unless the Order API asked for longer. */
  async bringForward(nowMs: number, windowMs: number): Promise<void> {
    await this.database.query((db) =>
      db
        .updateTable('monitors')
        .set({ due_at_ms: sql`cast(${nowMs} as bigint) + id % cast(${windowMs} as bigint)` })
        .where('ended_at_ms', 'is', null)
        .where('due_at_ms', '>', nowMs + windowMs)
        .where('not_before_ms', '<=', nowMs)
        .where('lease', 'is', null)
        .execute(),
    );
  }

  /** Removes up to `limit` monitors that ended before the cut-off, and says how many. */
  async removeEnded(cutOffMs: number, limit: number): Promise<number> {
    const removed = await this.database.query((db) => {
      const old = db.selectFrom('monitors').select('id').where('ended_at_ms', '<', cutOffMs).limit(limit);
      return db.deleteFrom('monitors').where('id', 'in', old).returning('id').execute();
    });
    return removed.length;
  }

  /** False if the lease has passed to someone else, as it does when a replica freezes. */
  private async updateLeased({ id, lease }: MonitorRow, changes: Updateable<MonitorRow>): Promise<boolean> {
    const updated = await this.database.query((db) =>
      db
        .updateTable('monitors')
        .set(changes)
        .where('id', '=', id)
        .where('lease', '=', lease)
        .returning('id')
        .execute(),
    );
    return updated.length > 0;
  }
}
