import type { Database } from '../platform/database/database';
import { newMonitor, successorOf, traceOfMonitor, type Monitor } from './monitor';
import { isLatest, isUnknown, MonitorStore } from './monitor.store';
import { Owners } from './owners';

/** What an operator can see and do (TRUTH-4). It works on the database alone; a running service makes the calls. */
export class MonitorAdmin {
  private readonly store: MonitorStore;
  private readonly owners: Owners;

  constructor(private readonly database: Database) {
    this.store = new MonitorStore(database);
    this.owners = new Owners(database);
  }

  /** Unknown outcomes, then pending monitors; oldest first. */
  list(limit: number): Promise<Monitor[]> {
    return this.database.query((db) =>
      db
        .selectFrom('monitors')
        .selectAll()
        .where((row) => row.or([row('ended_at_ms', 'is', null), isUnknown(row)]))
        .orderBy((row) => row('ended_at_ms', 'is', null))
        .orderBy('created_at_ms')
        .limit(limit)
        .execute(),
    );
  }

  /** Makes a pending monitor due now, or starts a successor to an ended one. Gives the id to watch. */
  async retry(id: number, honoursKeys: boolean): Promise<number> {
    const monitor = await this.unsettled(id);
    if (monitor.may_exist && !honoursKeys) {
      throw new Error(
        `Monitor ${monitor.id} may have arrived, and ORDER_API_HONOURS_KEYS is false, so a retry could double it. ` +
          'Look for it in the Order API, and use "monitors resolve". After --not-created it can be retried.',
      );
    }
    if (monitor.ended_at_ms === null) {
      await this.database.query((db) =>
        db
          .updateTable('monitors')
          .set({ due_at_ms: 0 })
          .where('id', '=', monitor.id)
          .where('lease', 'is', null)
          .execute(),
      );
      return monitor.id;
    }
    if (monitor.created_id !== null) throw settled(monitor);

    const fresh = newMonitor(monitor.path, monitor.body, {
      ...traceOfMonitor(monitor),
      subject: monitor.subject,
    });
    const added = await this.store.add({ ...successorOf(monitor, fresh), accepted: 1 });
    return added ? fresh.id : this.retry(id, honoursKeys);
  }

  /** Records the id that the operator found, or `null` for none. A second finding corrects the first. */
  async resolve(id: number, createdId: number | null): Promise<void> {
    const monitor = await this.unsettled(id);
    // The Order API's own answer came late. No finding overrules it.
    if (monitor.resolved_at_ms === null && (monitor.created_id ?? createdId) !== createdId)
      throw settled(monitor);
    if (createdId === null && monitor.id !== id) {
      throw new Error(
        `Monitor ${id} was tried again as monitor ${monitor.id}. Look in the Order API again, and resolve that one.`,
      );
    }
    if (createdId !== null && monitor.ended_at_ms !== null) {
      const owner = (await this.owners.ownerOf(monitor.path, createdId)) ?? monitor.subject;
      if (owner !== monitor.subject)
        throw new Error(`Id ${createdId} was created by ${owner}, so it is not this one.`);
      await this.owners.record(monitor, createdId);
    }
    const resolved = await this.database.query((db) =>
      db
        .updateTable('monitors')
        .set({
          created_id: createdId,
          may_exist: createdId === null ? 0 : 1,
          resolved_at_ms: this.store.nowMs(),
        })
        .where('id', '=', monitor.id)
        .where((row) =>
          row.or([isUnknown(row), row.and([row('resolved_at_ms', 'is not', null), isLatest(row)])]),
        )
        .returning('id')
        .execute(),
    );
    if (resolved.length === 0) {
      throw new Error(
        `Monitor ${monitor.id} is still being tried, so its outcome can change. Wait until it ends.`,
      );
    }
    if (monitor.created_id !== null && monitor.created_id !== createdId)
      await this.owners.forget(monitor, monitor.created_id);
  }

  /** The creation's latest monitor, unless the Order API itself has told what became of it. */
  private async unsettled(id: number): Promise<Monitor> {
    const named = await this.store.find(id);
    const monitor = named && (await this.store.latest(named.creation_key));
    if (!monitor) throw new Error(`There is no monitor ${id}.`);
    const known = monitor.ended_at_ms !== null && (monitor.status === 201 || !monitor.may_exist);
    if (known && monitor.resolved_at_ms === null) throw settled(monitor);
    return monitor;
  }
}

function settled({ id, status, created_id }: Monitor): Error {
  const outcome = created_id === null ? 'nothing was created' : `it was created with id ${created_id}`;
  const state = status === null ? 'is ending' : `ended with ${status}`;
  return new Error(`Monitor ${id} ${state}, and its outcome is known: ${outcome}.`);
}
