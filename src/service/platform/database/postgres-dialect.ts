import { PostgresDialect, type Dialect, type PostgresPoolClient } from 'kysely';
import { Pool, TypeOverrides, types } from 'pg';

const CONNECT_TIMEOUT_MS = 3000;

export function postgresDialect(connectionString: string, queryTimeoutMs: number): Dialect {
  // Every bigint that we store is below 2^53.
  const numbers = new TypeOverrides();
  numbers.setTypeParser(types.builtins.INT8, Number);

  const pool = new Pool({
    connectionString,
    application_name: 'product-bff',
    types: numbers,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    query_timeout: queryTimeoutMs,
    keepAlive: true,
  });
  // A lost connection fails the query that was using it. Unheard, its event would also end the process.
  pool.on('error', () => undefined).on('connect', (client) => client.on('error', () => undefined));

  /** A connection whose query failed may still be stuck in it, so it does not go back to the pool. */
  async function connect(): Promise<PostgresPoolClient> {
    const client = await pool.connect();
    let failed = false;
    const query = (sql: string, parameters: unknown[]): Promise<unknown> =>
      client.query(sql, parameters).catch((error: unknown) => {
        failed = true;
        throw error;
      });
    return { query, release: () => client.release(failed) } as PostgresPoolClient;
  }

  return new PostgresDialect({ pool: { connect, end: () => pool.end() } });
}
