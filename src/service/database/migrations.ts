import { sql, type Kysely } from 'kysely';
import type { Tables } from './tables';

/** Version N is entry N, in SQL that both databases read. A released entry never changes: add another. */
const MIGRATIONS: string[][] = [
  [
    `create table monitors (
      id bigint primary key,
      subject text not null,
      path text not null,
      body text not null,
      idempotency_key text not null,
      request_id text not null,
      traceparent text,
      created_at_ms bigint not null,
      attempts integer not null,
      due_at_ms bigint not null,
      not_before_ms bigint not null,
      lease text,
      ended_at_ms bigint,
      status integer,
      response text,
      retried_as bigint
    )`,
    'create index monitors_due on monitors (due_at_ms) where ended_at_ms is null',
    'create index monitors_pending on monitors (created_at_ms) where ended_at_ms is null',
    'create index monitors_ended on monitors (ended_at_ms) where ended_at_ms is not null',
    `create table caller_keys (
      key_hash text primary key,
      request_hash text not null,
      idempotency_key text not null,
      monitor_id bigint not null,
      created_id bigint,
      used_at_ms bigint not null
    )`,
    'create index caller_keys_used on caller_keys (used_at_ms)',
  ],
];

/** Any number will do, as long as every replica uses the same. */
const POSTGRES_LOCK = 7_070_666;

export class NewerDatabaseError extends Error {
  constructor(version: number) {
    super(
      `it was written by a newer release of product-bff (schema version ${version}; this release knows ` +
        `up to ${MIGRATIONS.length}), so upgrade product-bff`,
    );
  }
}

/**
 * Brings the schema up to date in one transaction, under a lock, so that replicas can start together.
 * Kysely's Migrator takes no lock on SQLite.
 */
export async function migrate(db: Kysely<Tables>, kind: 'sqlite' | 'postgres'): Promise<void> {
  await db.transaction().execute(async (transaction) => {
    // On SQLite, the transaction itself is the lock.
    if (kind === 'postgres') await sql`select pg_advisory_xact_lock(${POSTGRES_LOCK})`.execute(transaction);
    await sql`create table if not exists schema_migrations (version integer primary key)`.execute(
      transaction,
    );

    const applied = await transaction.selectFrom('schema_migrations').select('version').execute();
    const current = Math.max(0, ...applied.map(({ version }) => version));
    if (current > MIGRATIONS.length) throw new NewerDatabaseError(current);

    for (const [index, statements] of MIGRATIONS.entries()) {
      if (index < current) continue;
      for (const statement of statements) await sql.raw(statement).execute(transaction);
      await transaction
        .insertInto('schema_migrations')
        .values({ version: index + 1 })
        .execute();
    }
  });
}
