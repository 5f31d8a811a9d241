import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { sql, type ExpressionBuilder, type Expression, type SqlBool } from 'kysely';
import { Database } from '../platform/database/database';
import type { Tables } from '../platform/database/tables';
import { endedWith, type Ending, type Monitor } from './monitor';

/** Short enough for another replica to take over within DURABLE-2's 15 seconds. It is renewed while a call is open. */
export const LEASE_MS = 6000;

type Row = ExpressionBuilder<Tables, 'monitors'>;

/** No resend or retry has followed it. */
export const isLatest = (row: Row): Expression<SqlBool> =>
  row.not(
    row.exists(
      row
        .selectFrom('monitors as later')
        .select('later.id')
        .whereRef('later.creation_key', '=', 'monitors.creation_key')
        .whereRef('later.generation', '>', 'monitors.generation'),
    ),
  );

/** TRUTH-4: its caller was told that it may exist, and neither a later try nor an operator has settled it. */
export const isUnknown = (row: Row): Expression<SqlBool> =>
  row.and([
    row('status', 'is not', null),
    row('status', '!=', 201),
    row('may_exist', '=', 1),
    row('resolved_at_ms', 'is', null),
    isLatest(row),
  ]);

/** The monitor row is the job: the replica that holds its lease makes its calls, and only that one can end it. */
@Injectable()
export class MonitorStore {
  private readonly replica = randomUUID();

  constructor(private readonly database: Database) {}

  nowMs(): number {
    return this.database.clock.nowMs();
  }

  ageMs({ created_at_ms }: Monitor): number {
    return created_at_ms === 0 ? 0 : this.nowMs() - created_at_ms;
  }

  /** The monitor as this replica's, to be stored with its call already under way. */
  leased(monitor: Monitor): Monitor {
    return { ...monitor, lease: this.replica };
  }

  /** False if another request under the same caller's key was first. */
  async add(monitor: Monitor): Promise<boolean> {
    const added = await this.database.query((db) =>
      db
        .insertInto('monitors')
        .values(this.withTimes(monitor))
        .onConflict((conflict) => conflict.columns(['creation_key', 'generation']).doNothing())
        .returning('id')
        .execute(),
    );
    return added.length > 0;
  }

  /** DURABLE-1: puts on disk that a 202 is about to promise this monitor. Gives its row, unless it has ended. */
  accept(monitor: Monitor): Promise<Monitor | undefined> {
    return this.database.query((db) =>
      db
        .insertInto('monitors')
        .values(this.withTimes({ ...this.leased(monitor), accepted: 1 }))
        .onConflict((conflict) =>
          conflict
            .columns(['creation_key', 'generation'])
            .doUpdateSet({ accepted: 1 })
            .where('monitors.ended_at_ms', 'is', null),
        )
        .returningAll()
        .executeTakeFirst(),
    );
  }

  find(id: number): Promise<Monitor | undefined> {
    return this.database.query((db) =>
      db.selectFrom('monitors').selectAll().where('id', '=', id).executeTakeFirst(),
    );
  }

  latest(creationKey: string): Promise<Monitor | undefined> {
    return this.database.query((db) =>
      db
        .selectFrom('monitors')
        .selectAll()
        .where('creation_key', '=', creationKey)
        .orderBy('generation', 'desc')
        .limit(1)
        .executeTakeFirst(),
    );
  }

  /** The monitors that a 202 has promised and that have not ended, by subject. */
  backlog(): Promise<{ subject: string; pending: number; oldestAtMs: number }[]> {
    return this.database.query((db) =>
      db
        .selectFrom('monitors')
        .select(({ fn }) => [
          'subject',
          fn.countAll<number>().as('pending'),
          fn.min('created_at_ms').as('oldestAtMs'),
        ])
        .where('ended_at_ms', 'is', null)
        .where('accepted', '=', sql.lit(1))
        .groupBy('subject')
        .execute(),
    );
  }

  /** `orLapses`: the end of a lease counts too. */
  async nextDueAtMs(orLapses: boolean): Promise<number> {
    const next = await this.database.query((db) =>
      db
        .selectFrom('monitors')
        .select('due_at_ms')
        .where('ended_at_ms', 'is', null)
        .$if(!orLapses, (query) => query.where('lease', 'is', null))
        .orderBy('due_at_ms')
        .limit(1)
        .executeTakeFirst(),
    );
    return next?.due_at_ms ?? Infinity;
  }

  /** Leases up to `limit` monitors that are due, longest overdue first, and takes over lapsed ones (DURABLE-2). */
  lease(limit: number, nowMs: number, lapsedBeforeMs: number): Promise<Monitor[]> {
    return this.database.query((db) => {
      const due = db
        .selectFrom('monitors')
        .select('id')
        .where('ended_at_ms', 'is', null)
        .where('due_at_ms', '<=', nowMs)
        .where((row) => row.or([row('lease', 'is', null), row('due_at_ms', '<', lapsedBeforeMs)]))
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
          .set((row) => ({
            lease: this.replica,
            due_at_ms: nowMs + LEASE_MS,
            attempts: row('attempts', '+', 1),
            // Whoever lost the lease may have sent a call.
            may_exist: sql<0 | 1>`case when lease is null then may_exist else 1 end`,
          }))
          .where('id', 'in', (row) => row.selectFrom('due').select('due.id'))
          .returningAll()
          .execute()
      );
    });
  }

  async renew(ids: number[]): Promise<void> {
    await this.database.query((db) =>
      db
        .updateTable('monitors')
        .set({ due_at_ms: this.nowMs() + LEASE_MS })
        .where('id', 'in', this.database.list(ids))
        .where('lease', '=', this.replica)
        .execute(),
    );
  }

  postpone(monitor: Monitor, dueAtMs: number, notBeforeMs: number): Promise<boolean> {
    const doubt = monitor.may_exist ? { may_exist: monitor.may_exist } : {};
    return this.release(monitor, { ...doubt, due_at_ms: dueAtMs, not_before_ms: notBeforeMs });
  }

  /** An ended monitor is never leased again, so it never changes (MONITOR-4). */
  end(monitor: Monitor, ending: Ending): Promise<boolean> {
    return this.release(monitor, endedWith(ending));
  }

  /** False if a 202 has promised that it goes on. */
  endUnlessAccepted(monitor: Monitor, ending: Ending): Promise<boolean> {
    return this.release(monitor, endedWith(ending), [0]);
  }

  /** An id is true whoever learns it, so this needs no lease. It undoes an operator's "not created". */
  async noteCreated({ creation_key }: Monitor, id: number): Promise<void> {
    await this.database.query((db) =>
      db
        .updateTable('monitors')
        .set({ created_id: id, may_exist: 1, resolved_at_ms: null })
        .where('creation_key', '=', creation_key)
        .where('created_id', 'is', null)
        .execute(),
    );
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

  /** Removes up to `limit` monitors that were settled before the cut-off. An unknown outcome waits for a person. */
  async removeEnded(cutOffMs: number, limit: number): Promise<number> {
    const removed = await this.database.query((db) => {
      const old = db
        .selectFrom('monitors')
        .select('id')
        .where('ended_at_ms', '<', cutOffMs)
        .where((row) => row(row.fn.coalesce('resolved_at_ms', 'ended_at_ms'), '<', cutOffMs))
        .where((row) => row.not(isUnknown(row)))
        // A monitor goes before its successor, or it would look unknown again.
        .orderBy('ended_at_ms')
        .orderBy('generation')
        .limit(limit);
      return db.deleteFrom('monitors').where('id', 'in', old).returning('id').execute();
    });
    return removed.length;
  }

  private withTimes(monitor: Monitor): Monitor {
    const nowMs = this.nowMs();
    const due_at_ms = monitor.lease === null ? monitor.due_at_ms : nowMs + LEASE_MS;
    return {
      ...monitor,
      due_at_ms,
      created_at_ms: nowMs,
      ended_at_ms: monitor.status === null ? null : nowMs,
    };
  }

  /** False if the lease has passed to someone else, as it does when a replica freezes. */
  private async release(
    { id }: Monitor,
    changes: Partial<Monitor>,
    accepted: (0 | 1)[] = [0, 1],
  ): Promise<boolean> {
    const updated = await this.database.query((db) =>
      db
        .updateTable('monitors')
        .set({ ...changes, lease: null, ended_at_ms: changes.status ? this.nowMs() : null })
        .where('id', '=', id)
        .where('lease', '=', this.replica)
        .where('accepted', 'in', accepted)
        // While we were frozen, another replica may have sent a call. Then "none" is no longer true.
        .$if(changes.may_exist === 0, (query) => query.where('may_exist', '=', 0))
        .returning('id')
        .execute(),
    );
    return updated.length > 0;
  }
}
