import { PostgresDialect, type Dialect, type PostgresPoolClient } from 'kysely';
import { Client, Pool, TypeOverrides, types, type ClientConfig, type PoolClient } from 'pg';

const CONNECT_TIMEOUT_MS = 3000;

/**
 * SAFE-9: a query that is given up ends on the server too. pg's own timeout only stops waiting, and PgBouncer
 * takes no settings for a session. So each query has a transaction with its own limits, and a write that was
 * given up never gets its commit.
 */
function bounded(client: PoolClient, timeoutMs: number): PostgresPoolClient {
  const begin =
    `begin; set local statement_timeout = ${timeoutMs - 500}; ` +
    `set local idle_in_transaction_session_timeout = ${timeoutMs}`;
  let inTransaction = false;
  let failed = false;

  async function query(sql: string, parameters: unknown[]): Promise<unknown> {
    // A migration brings its own transaction.
    if (sql === 'begin') inTransaction = true;
    try {
      if (inTransaction) return await client.query(sql === 'begin' ? begin : sql, parameters);
      await client.query(begin);
      const result = await client.query(sql, parameters);
      await client.query('commit');
      return result;
    } catch (error) {
      failed = true;
      throw error;
    }
  }
  // A connection whose query failed may still be stuck in it, so it does not go back to the pool.
  return { query, release: () => client.release(failed) } as PostgresPoolClient;
}

export function postgresDialect(url: () => string, timeoutMs: number): Dialect {
  // Every bigint that we store is below 2^53.
  const numbers = new TypeOverrides();
  numbers.setTypeParser(types.builtins.INT8, Number);

  const pool = new Pool({
    Client: class extends Client {
      constructor(options?: ClientConfig) {
        super({ ...options, connectionString: url() });
      }
    },
    application_name: 'product-bff',
    types: numbers,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    query_timeout: timeoutMs,
    keepAlive: true,
  });
  // A lost connection fails the query that was using it. Unheard, its event would also end the process.
  pool.on('error', () => undefined).on('connect', (client) => client.on('error', () => undefined));

  const connect = async (): Promise<PostgresPoolClient> => bounded(await pool.connect(), timeoutMs);
  return new PostgresDialect({ pool: { connect, end: () => pool.end() } });
}
