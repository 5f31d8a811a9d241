import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from 'pg';
import { describeStorage } from '../../service/monitors/storage-suite';
import { type Bff, expectFailure, monitorOf, withBff } from '../../support/bff';
import { eventually } from '../../support/eventually';
import { type Postgres, startPostgres } from '../../support/postgres';

let postgres: Postgres;
beforeAll(async () => void (postgres = await startPostgres()));
afterAll(() => postgres.close());

describe('on PostgreSQL', () => {
  describeStorage(
    () => postgres.createDatabase(),
    async (moreSql = '') => {
      const url = await postgres.createDatabase();
      const client = new Client(url);
      await client.connect();
      await client
        .query(readFileSync(join(__dirname, 'release-1.postgres.sql'), 'utf8') + moreSql)
        .finally(() => client.end());
      return url;
    },
  );
});

describe('without PostgreSQL', () => {
  const BUSY = {
    on: 'POST /orders',
    fault: 'answer',
    status: 409,
    when: (call: any) => call.body.count === 9,
  } as const;
  const slowOrder = (bff: Bff) => bff.order({ productid: 1, count: 9 });

  it.each([
    ['kill', 'start'],
    ['freeze', 'thaw'],
  ] as const)('after a %s, only what needs it stops, and all goes on after a %s', async (fault, cure) =>
    withBff({ DATABASE_URL: await postgres.createDatabase() }, async (bff) => {
      const busy = bff.orderApi.script(BUSY);
      const monitor = monitorOf(await slowOrder(bff));

      await postgres[fault]();
      try {
        const [ready, polled, keyed, slow] = await Promise.all([
          bff.get('/ready').expect(503),
          bff.get(monitor),
          bff.order().set('Idempotency-Key', 'k'),
          slowOrder(bff),
          bff.order().expect(201),
          bff.search().expect(200),
          bff.get('/health').expect(200),
        ]);
        expect(ready.body).toMatchObject({ status: 'not-ready', database: 'down' });
        expectFailure(polled, 503, 'database-down');
        expectFailure(keyed, 503, 'database-down');
        expectFailure(slow, 503, 'outcome-unknown');
      } finally {
        await postgres[cure]();
      }

      busy.remove();
      await eventually(() => bff.get('/ready').expect(200));
      expect((await bff.ending(monitor, 40_000)).statusCode).toBe(201);
      expect(JSON.stringify(bff.log)).not.toContain(new URL(postgres.url).password);
    }),
  );

  it('it starts, and migrates when the database comes', async () => {
    const DATABASE_URL = await postgres.createDatabase();
    await postgres.stop();
    await withBff({ DATABASE_URL }, async (bff) => {
      await bff.get('/ready').expect(503);
      await postgres.start();
      await eventually(() => bff.order().set('Idempotency-Key', 'k').expect(201));
    });
  });

  it('a wrong password stops the start, and is not shown', async () => {
    const DATABASE_URL = postgres.url.replace(/:\w+@/, ':hush@');
    await expect(withBff({ DATABASE_URL }, async () => {})).rejects.toThrow(
      /^DATABASE_URL cannot be used: password authentication failed for user "bff"\.$/,
    );
  });
});
