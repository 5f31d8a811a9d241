import { Kysely, sql, type Dialect, type RawBuilder } from 'kysely';
import { Failure } from '../../errors/failure';
import type { Config } from '../config/config';
import { describeError } from '../observability/logger';
import { within } from '../time/within';
import { DatabaseClock } from './clock';
import { isTransient, refusalOf, type Refusal } from './errors';
import { migrate, SCHEMA_VERSION, schemaVersion } from './migrations';
import type { DatabaseKind, Tables } from './tables';

export type DatabaseState = 'up' | 'down' | Refusal;

const QUERY_TIMEOUT_MS = 3000;
/** A migration may rewrite every row. */
const MIGRATION_TIMEOUT_MS = 600_000;
const PROBE_TIMEOUT_MS = 2000;
const PROBE_WRITE_EVERY_MS = 1000;
const REFUSAL_COUNTS_FOR_MS = 3000;

/** SQLite or PostgreSQL. It connects and migrates on first use, and again after a failure to. */
export class Database {
  readonly clock = new DatabaseClock();
  private connection: Promise<Kysely<Tables>> | undefined;
  private closed = false;
  private refusal: { state: Refusal; atMs: number } | undefined;
  private probeWrite: { done: Promise<unknown>; atMs: number } | undefined;

  /** The URL is read for each new connection, since its password can change. */
  constructor(private readonly config: Pick<Config, 'DATABASE_URL'>) {}

  get kind(): DatabaseKind {
    return this.config.DATABASE_URL.kind;
  }

  /** Throws if the database can never work as it is set up. An outage is left to pass. */
  async open(): Promise<void> {
    try {
      await this.connect();
    } catch (error) {
      if (!isTransient(error)) throw new Error(`DATABASE_URL cannot be used: ${describeError(error)}.`);
    }
  }

  async query<T>(work: (db: Kysely<Tables>) => Promise<T>): Promise<T> {
    try {
      const db = await within(QUERY_TIMEOUT_MS, this.connect());
      if (!db) throw new Error('it is still being connected to or migrated');
      await this.clock.setIfDue(db, this.kind);
      return await work(db);
    } catch (error) {
      const state = refusalOf(error);
      if (state) this.refusal = { state, atMs: performance.now() };
      const cause = describeError(error);
      throw new Failure('database-down', `The database is ${state ?? 'not answering'}.`, { cause });
    }
  }

  /** SAFE-6. Only a write shows that a database is read-only or full, so it makes a small one. */
  async state(): Promise<DatabaseState> {
    const reading = this.query((db) => db.selectFrom('monitors').select('id').limit(1).execute());
    if (!(await within(PROBE_TIMEOUT_MS, reading).catch(() => undefined))) return 'down';

    const atMs = performance.now();
    if (!this.probeWrite || atMs - this.probeWrite.atMs > PROBE_WRITE_EVERY_MS) {
      const writing = this.query((db) =>
        db.updateTable('product_bff_migrations').set({ probed_at_ms: this.clock.nowMs() }).execute(),
      );
      this.probeWrite = { done: within(PROBE_TIMEOUT_MS / 4, writing).catch(() => undefined), atMs };
    }
    await this.probeWrite.done;
    return this.refusal && atMs - this.refusal.atMs < REFUSAL_COUNTS_FOR_MS ? this.refusal.state : 'up';
  }

  /** Any number of ids as one parameter, so that one prepared statement serves. */
  list(ids: number[]): RawBuilder<number> {
    const json = JSON.stringify(ids);
    return this.kind === 'sqlite'
      ? sql`(select value from json_each(${json}))`
      : sql`(select cast(json_array_elements_text(${json}) as bigint))`;
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.connection?.then((db) => db.destroy()).catch(() => undefined);
  }

  /** A connection to the schema as it is found, which the caller must destroy. */
  async unmigrated(timeoutMs: number = QUERY_TIMEOUT_MS): Promise<Kysely<Tables>> {
    const location = this.config.DATABASE_URL;
    const dialect: Dialect =
      location.kind === 'sqlite'
        ? (await import('./sqlite-dialect.js')).sqliteDialect(location.path)
        : (await import('./postgres-dialect.js')).postgresDialect(
            () => (this.config.DATABASE_URL as typeof location).url,
            timeoutMs,
          );
    return new Kysely<Tables>({ dialect });
  }

  private connect(): Promise<Kysely<Tables>> {
    if (this.closed) return Promise.reject(new Error('the database is closed'));
    this.connection ??= this.connectAndMigrate().catch((error: unknown) => {
      this.connection = undefined;
      throw error;
    });
    return this.connection;
  }

  private async connectAndMigrate(): Promise<Kysely<Tables>> {
    const db = await this.unmigrated();
    try {
      // A schema that is current needs no lock, and no right to create anything.
      if ((await schemaVersion(db, this.kind)) < SCHEMA_VERSION) {
        const patient = await this.unmigrated(MIGRATION_TIMEOUT_MS);
        await migrate(patient, this.kind).finally(() => patient.destroy());
      }
      await this.clock.set(db, this.kind);
      return db;
    } catch (error) {
      await db.destroy().catch(() => undefined);
      throw error;
    }
  }
}
