import { Kysely, type Dialect } from 'kysely';
import type { DatabaseLocation } from '../config/parsers';
import { Failure } from '../errors/failure';
import { describeError } from '../observability/logger';
import { migrate, NewerDatabaseError } from './migrations';
import type { Tables } from './tables';

async function dialectFor(location: DatabaseLocation): Promise<Dialect> {
  return location.kind === 'sqlite'
    ? (await import('./sqlite-dialect.js')).sqliteDialect(location.path)
    : (await import('./postgres-dialect.js')).postgresDialect(location.url);
}

/** Whether waiting may help, as it does in an outage and does not with a wrong path or password. */
function mayPass(error: unknown, kind: DatabaseLocation['kind']): boolean {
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
      if (!mayPass(error, this.kind))
        throw new Error(`DATABASE_URL cannot be used: ${describeError(error)}.`);
    }
  }

  async query<T>(work: (db: Kysely<Tables>) => Promise<T>): Promise<T> {
    try {
      return await work(await this.connect());
    } catch (error) {
      const details = { cause: describeError(error), retryAfterSeconds: 1 };
      throw new Failure('database-down', 'The database is not answering.', details);
    }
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
    const db = new Kysely<Tables>({ dialect: await dialectFor(this.location) });
    try {
      await migrate(db, this.kind);
      return db;
    } catch (error) {
      await db.destroy().catch(() => undefined);
      throw error;
    }
  }
}
