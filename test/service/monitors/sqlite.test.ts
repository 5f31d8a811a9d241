import { randomUUID } from 'node:crypto';
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Sqlite from 'libsql';
import { expectFailure, monitorOf, withBff } from '../../support/bff';
import { describeStorage } from './storage-suite';

const dir = mkdtempSync(join(tmpdir(), 'product-bff-'));
const freshPath = () => join(dir, `${randomUUID()}.sqlite`);
afterAll(() => rmSync(dir, { recursive: true, force: true }));

describeStorage(
  async () => `sqlite:${freshPath()}`,
  async () => {
    const path = freshPath();
    copyFileSync(join(__dirname, 'release-1.sqlite'), path);
    return `sqlite:${path}`;
  },
);

it.concurrent('DURABLE-3: while the file cannot be written, only what needs it fails, and it recovers', () =>
  withBff({}, async (bff) => {
    const holder = new Sqlite(bff.env.DATABASE_URL.replace('sqlite:', ''));
    holder.exec('begin immediate');
    await bff.search().expect(200);
    await bff.order().expect(201);
    expectFailure(await bff.order().set('Idempotency-Key', 'k'), 503, 'database-down');

    bff.orderApi.script({ on: 'POST /orders', times: 2, fault: 'answer', status: 409 });
    const unknown = await bff.order();
    expectFailure(unknown, 503, 'outcome-unknown');
    expect(unknown.body.message).toContain('outcome is unknown');
    const idempotencyKey = bff.orderApi.calls().at(-1)?.headers['idempotency-key'];
    expect(bff.log).toContainEqual(expect.objectContaining({ idempotencyKey }));

    holder.exec('rollback');
    holder.close();
    expect((await bff.ending(monitorOf(await bff.order()))).statusCode).toBe(201);
  }),
);

it.concurrent('a file that is not a database stops the start, and says so', async () => {
  const path = freshPath();
  writeFileSync(path, 'These are notes, not a database. '.repeat(9));
  await expect(withBff({ DATABASE_URL: `sqlite:${path}` }, async () => {})).rejects.toThrow(
    /^DATABASE_URL cannot be used: .*not a database/,
  );
});
