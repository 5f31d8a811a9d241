import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startPostgres } from '../../test/support/postgres';

export type DatabaseName = 'SQLite' | 'PostgreSQL';

/** Gives `use` the URL of an empty database, and removes it afterwards. */
export async function withDatabase<T>(name: DatabaseName, use: (url: string) => Promise<T>): Promise<T> {
  if (name === 'PostgreSQL') {
    const postgres = await startPostgres();
    return use(postgres.url).finally(postgres.close);
  }
  const dir = mkdtempSync(join(tmpdir(), 'limits-'));
  return use(`sqlite:${join(dir, 'bff.sqlite')}`).finally(() => rmSync(dir, { recursive: true }));
}
