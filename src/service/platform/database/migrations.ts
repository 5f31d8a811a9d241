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
  // Callers' keys move into their monitors. Every monitor so far began with a try that got no answer.
  [
    "alter table monitors add column creation_key text not null default ''",
    'alter table monitors add column generation integer not null default 1',
    "alter table monitors add column request_hash text not null default ''",
    'alter table monitors add column accepted integer not null default 1',
    'alter table monitors add column may_exist integer not null default 1',
    'alter table monitors add column created_id bigint',
    'alter table monitors add column resolved_at_ms bigint',
    'alter table monitors add column tracestate text',
    'create index monitors_by_key on monitors (idempotency_key)',
    // A key that never needed a monitor gets one with no request and no status. It is never shown or listed.
    `insert into monitors (id, subject, path, body, idempotency_key, request_id, created_at_ms, attempts,
        due_at_ms, not_before_ms, ended_at_ms, accepted)
      select monitor_id, '', '', '{}', idempotency_key, '', used_at_ms, 0, 0, 0, used_at_ms, 0 from caller_keys
      where not exists (select 1 from monitors where monitors.idempotency_key = caller_keys.idempotency_key)`,
    `update monitors set creation_key = idempotency_key, generation = place from (
        select id as placed_id, row_number() over (partition by idempotency_key
          order by case when ended_at_ms is null then 2 when status = 201 then 1 else 0 end, created_at_ms, id
        ) as place from monitors
      ) as placed where placed_id = id`,
    `update monitors set created_id =
        cast(replace(replace(response, '{"statusCode":201,"body":{"id":', ''), '},"headers":[]}', '') as bigint)
      where status = 201`,
    `update monitors set response =
        substr(response, 1, length(response) - 2) || ',{"name":"Creation-Outcome","value":"unknown"}]}'
      where status >= 400`,
    `update monitors set creation_key = key_hash, request_hash = caller_keys.request_hash,
        created_id = coalesce(monitors.created_id, caller_keys.created_id),
        resolved_at_ms = case when status >= 400 and caller_keys.created_id is not null then used_at_ms end,
        ended_at_ms = case when ended_at_ms < used_at_ms then used_at_ms else ended_at_ms end
      from caller_keys where caller_keys.idempotency_key = monitors.idempotency_key`,
    'drop index monitors_by_key',
    'drop table caller_keys',
    'alter table monitors drop column retried_as',
    'create unique index monitors_creation on monitors (creation_key, generation)',
    'drop index monitors_pending',
    'create index monitors_pending on monitors (created_at_ms) where ended_at_ms is null and accepted = 1',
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
