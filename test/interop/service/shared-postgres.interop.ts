import { Client } from 'pg';
import { checkDatabase } from '../../../src/doctor/database';
import { readSettings, type Config } from '../../../src/service/platform/config/config';
import { type Bff, expectFailure, withBff } from '../../support/bff';
import { eventually } from '../../support/eventually';
import { startPgBouncer } from '../../support/pgbouncer';
import { type Postgres, startPostgres } from '../../support/postgres';

let postgres: Postgres;
beforeAll(async () => void (postgres = await startPostgres({ withTls: true })));
afterAll(() => postgres.close());

const keyed = (bff: Bff, key = 'k') => bff.order().set('Idempotency-Key', key);
const startsWith = (DATABASE_URL: string) =>
  withBff({ DATABASE_URL }, (bff) => keyed(bff, crypto.randomUUID()).expect(201));

const doctorSays = (DATABASE_URL: string) =>
  checkDatabase(readSettings({ DATABASE_URL }, ['DATABASE_URL']) as Config);

async function withClient(test: (client: Client, url: string) => Promise<unknown>) {
  const url = await postgres.createDatabase();
  const client = new Client(url);
  await client.connect();
  await test(client, url).finally(() => client.end());
}

it.concurrent.each(['directly', 'through PgBouncer'])(
  'SAFE-9: under a table lock, queries end on the server, %s',
  (way) =>
    withClient(async (client, url) => {
      const bouncer = way === 'directly' ? undefined : await startPgBouncer(url);
      await withBff({ DATABASE_URL: bouncer?.url ?? url }, async (bff) => {
        await client.query('begin; lock table monitors in exclusive mode');
        for (const round of ['a', 'b', 'c']) {
          const answers = await Promise.all(Array.from({ length: 10 }, (_, at) => keyed(bff, round + at)));
          for (const answer of answers) expectFailure(answer, 503, 'database-down');
        }
        const waiting = "select 1 from pg_locks where relation = 'monitors'::regclass and not granted";
        const here = ' and database = (select oid from pg_database where datname = current_database())';
        await eventually(async () => expect((await client.query(waiting + here)).rows).toEqual([]));
        await client.query('rollback');

        await keyed(bff).expect(201);
        expect((await client.query('select 1 from monitors')).rows).toHaveLength(1);
        expect(bff.orderApi.calls()).toHaveLength(1);
      }).finally(() => bouncer?.close());
    }),
);

it.concurrent('a URL that psql accepts works, or stops the start with the cause', () =>
  withClient(async (client, url) => {
    const { port, pathname } = new URL(url);
    await client.query("create role hash superuser login password 'a#b?c'");
    await startsWith(`postgres://hash:a#b?c@127.0.0.1:${port}${pathname}`);
    await startsWith(`postgres://hash:a#b?c@${pathname}?host=${postgres.dir}&port=${port}`);
    await startsWith(`${url}?sslmode=require`);
    await startsWith(`${url}?sslmode=verify-ca&sslrootcert=${postgres.dir}/server.crt`);
    await expect(startsWith(`${url}?sslmode=verify-full`)).rejects.toThrow(
      /cannot be used: .*self.signed certificate/,
    );
    await expect(startsWith(`${url}?sslmode=verify-full&sslrootcert=/no/such.pem`)).rejects.toThrow(
      /such\.pem/,
    );
  }),
);

it.concurrent(
  "it shares a database with Rails' migrations, and a role without CREATE runs the migrated schema",
  () =>
    withClient(async (client, url) => {
      await client.query(
        "create table schema_migrations (version varchar); insert into schema_migrations values ('20240101120000')",
      );
      await client.query("create role modest login password 'p'; revoke create on schema public from public");
      const modest = url.replace(/bff:\w+@/, 'modest:p@');
      await expect(startsWith(modest)).rejects.toThrow(/permission denied/);
      expect(await doctorSays(modest)).toMatchObject([{ text: expect.stringMatching(/role may not/) }]);
      expect(await doctorSays(url)).toMatchObject([{ level: 'ok' }]);
      expect((await client.query("select 1 from pg_class where relname = 'monitors'")).rows).toEqual([]);

      await startsWith(url);
      await client.query('grant select, insert, update on all tables in schema public to modest');
      expect((await doctorSays(modest)).map(({ mend }) => mend)).toEqual([
        'GRANT DELETE ON monitors TO this role.',
        'GRANT DELETE ON product_bff_owners TO this role.',
      ]);
      await client.query('grant select, insert, update, delete on all tables in schema public to modest');
      await startsWith(modest);
      expect(await doctorSays(modest)).toMatchObject([{ level: 'ok' }]);
      expect((await client.query('select * from schema_migrations')).rows).toEqual([
        { version: '20240101120000' },
      ]);
    }),
);

it.concurrent('a read-only database shows in /ready and in the metrics', () =>
  withClient(async (client, url) => {
    await startsWith(url);
    await client.query(
      `alter database ${new URL(url).pathname.slice(1)} set default_transaction_read_only = on`,
    );
    expect(await doctorSays(url)).toMatchObject([{ level: 'problem', text: 'It is read-only.' }]);
    await withBff({ DATABASE_URL: url, METRICS_PORT: '0' }, async (bff) => {
      await eventually(async () =>
        expect((await bff.get('/ready').expect(200)).body.database).toBe('read-only'),
      );
      const { port } = bff.log.find(({ msg }) => msg === 'serving metrics').address;
      const metrics = await (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
      expect(metrics.split('\n')).toEqual(
        expect.arrayContaining(['product_bff_database_up 1', 'product_bff_database_writable 0']),
      );
      expectFailure(await keyed(bff), 503, 'database-down');
    });
  }),
);
