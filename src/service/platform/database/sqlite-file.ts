import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'libsql';

const LOCK_WAIT_MS = 2000;

/** One SQLite file. Every statement is prepared once; the stores use a fixed set of them. */
export class SqliteFile {
  private readonly db: Sqlite.Database;
  private readonly statements = new Map<string, Sqlite.Statement>();

  constructor(path: string) {
    mkdirSync(dirname(path), { recursive: true });
    this.db = new Sqlite(path);
  }

  /** DURABLE-1: with `synchronous = full`, a commit returns only once it is on disk. */
  async configure(): Promise<void> {
    await this.whenUnlocked(() => this.db.exec('pragma journal_mode = wal; pragma synchronous = full'));
  }

  run(sql: string, parameters: readonly unknown[] = []): unknown[] {
    const statement = this.statements.get(sql) ?? this.db.prepare(sql);
    // A statement that throws is left half run, so it is kept only after it has worked.
    this.statements.delete(sql);
    const rows = statement.all(parameters);
    this.statements.set(sql, statement);
    return rows;
  }

  begin(): void {
    this.db.exec('begin immediate');
  }

  commit(): void {
    this.db.exec('commit');
  }

  rollback(): void {
    if (this.db.inTransaction) this.db.exec('rollback');
  }

  /** Waits out another process's lock. SQLite's own `busy_timeout` would stop the whole event loop. */
  async whenUnlocked<T>(work: () => T): Promise<T> {
    const deadlineMs = performance.now() + LOCK_WAIT_MS;
    for (;;) {
      try {
        return work();
      } catch (error) {
        if (!/database is locked/.test(String(error)) || performance.now() > deadlineMs) throw error;
        await sleep(2 + Math.random() * 10);
      }
    }
  }

  close(): void {
    this.statements.clear();
    this.db.close();
  }
}
