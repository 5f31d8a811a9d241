import { setImmediate as endOfTurn } from 'node:timers/promises';
import type { CompiledQuery } from 'kysely';
import type { SqliteFile } from './sqlite-file';

/**
 * Writes that arrive in one turn of the event loop share a transaction, and so a disk sync. Each is
 * answered only after the commit, so DURABLE-1 holds. PostgreSQL does the same by itself.
 */
export class GroupCommit {
  private next: { queries: CompiledQuery[]; results: Promise<unknown[][]> } | undefined;

  constructor(private readonly file: SqliteFile) {}

  async write(query: CompiledQuery): Promise<unknown[]> {
    if (!this.next) {
      const queries: CompiledQuery[] = [];
      this.next = { queries, results: this.commitSoon(queries) };
    }
    const index = this.next.queries.push(query) - 1;
    return (await this.next.results)[index] ?? [];
  }

  private async commitSoon(queries: CompiledQuery[]): Promise<unknown[][]> {
    await endOfTurn();
    this.next = undefined;
    return this.file.whenUnlocked(() => {
      this.file.begin();
      try {
        const results = queries.map(({ sql, parameters }) => this.file.run(sql, parameters));
        this.file.commit();
        return results;
      } catch (error) {
        this.file.rollback();
        throw error;
      }
    });
  }
}
