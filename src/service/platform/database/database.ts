import { Kysely, sql, type Dialect, type RawBuilder } from 'kysely';
import type { DatabaseLocation } from '../config/parsers';
import { Failure } from '../../errors/failure';
import { describeError } from '../observability/logger';
import { within } from '../time/within';
import { migrate, NewerDatabaseError } from './migrations';
import type { Tables } from './tables';

const QUERY_TIMEOUT_MS = 3000;
/** A migration may rewrite every row. */
const MIGRATION_TIMEOUT_MS = 600_000;

async function dialectFor(location: DatabaseLocation, timeoutMs: number): Promise<Dialect> {
  return location.kind === 'sqlite'
    ? (await import('./sqlite-dialect.js')).sqliteDialect(location.path)
    : (await import('./postgres-dialect.js')).postgresDialect(location.url, timeoutMs);
}

/** Whether waiting may help, as it does in an outage and does not with a wrong path or password. */
function isTransient(error: unknown, kind: DatabaseLocation['kind']): boolean {
  if (error instanceof NewerDatabaseError) return false;
  if (kind === 'sqlite') return /locked|full|I\/O|ENOSPC/.test(describeError(error));
  // PostgreSQL's classes of error: 28 is a refused login, 3D an unknown database, 42 a missing right.
  return !/^(28|3D|42)/.test(String((error as { code?: unknown }).code));
}

/** SQLite or PostgreSQL. It connects and migrates on first use, and again after a failure to. */
export class Database {
  private connection: Promise<Kysely<Tables>> | undefined;
  private closed = false;

  constructor(private readonly location: DatabaseLocation) {}

  get kind(): DatabaseLocation['kind'] {
    return this.location.kind;
  }

  /** Throws if the database can never work as it is set up. An outage is left to pass. */
  async open(): Promise<void> {
    try {
      await this.connect();
    } catch (error) {
      if (!isTransient(error, this.kind))
        throw new Error(`DATABASE_URL cannot be used: ${describeError(error)}.`);
    }
  }

  async query<T>(work: (db: Kysely<Tables>) => Promise<T>): Promise<T> {
    try {
      const db = await within(QUERY_TIMEOUT_MS, this.connect());
      if (!db) throw new Error('it is still being connected to or migrated');
      return await work(db);
    } catch (error) {
      const details = { cause: describeError(error), retryAfterSeconds: 1 };
      throw new Failure('database-down', 'The database is not answering.', details);
    }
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

  private connect(): Promise<Kysely<Tables>> {
    if (this.closed) return Promise.reject(new Error('the database is closed'));
    this.connection ??= this.connectAndMigrate().catch((error: unknown) => {
      this.connection = undefined;
      throw error;
    });
    return this.connection;
  }

  private async connectAndMigrate(): Promise<Kysely<Tables>> {
    const patient = new Kysely<Tables>({ dialect: await dialectFor(this.location, MIGRATION_TIMEOUT_MS) });
    await migrate(patient, this.kind).finally(() => patient.destroy().catch(() => undefined));
    return new Kysely<Tables>({ dialect: await dialectFor(this.location, QUERY_TIMEOUT_MS) });
  }
}
