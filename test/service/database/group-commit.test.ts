import { statSync } from 'node:fs';
import { join } from 'node:path';
import { CompiledQuery } from 'kysely';
import { GroupCommit } from '../../../src/service/platform/database/group-commit';
import { SqliteFile } from '../../../src/service/platform/database/sqlite-file';
import { folder } from '../../conformance/support';

const insert = (id: number) => CompiledQuery.raw('insert into rows values (?) returning id', [id]);
let path: string;
let file: SqliteFile;
let reader: SqliteFile;
const committed = () => reader.run('select id from rows').length;

beforeEach(async () => {
  path = join(folder({}), 'group.sqlite');
  file = new SqliteFile(path);
  await file.configure();
  file.run('create table rows (id integer primary key)');
  reader = new SqliteFile(path);
});
afterEach(() => [file, reader].forEach((one) => one.close()));

it('DURABLE-1: a burst of 1,000 writes is one synced commit, and each is answered after it', async () => {
  const commit = jest.spyOn(file, 'commit');
  const writes = new GroupCommit(file);
  const ids = Array.from({ length: 1000 }, (_, id) => id);
  const results = ids.map((id) => writes.write(insert(id)));

  expect(await Promise.race(results).then(committed)).toBe(1000);
  expect(await Promise.all(results)).toEqual(ids.map((id) => [{ id }]));
  expect(commit).toHaveBeenCalledTimes(1);
  expect(file.run('pragma synchronous')).toEqual([{ synchronous: 2 }]);
});

it('DURABLE-1: no write is reported as stored when its commit failed, and the next is unharmed', async () => {
  const writes = new GroupCommit(file);
  const results = await Promise.allSettled([1, 2, 2].map((id) => writes.write(insert(id))));

  expect(results.map(({ status }) => status)).toEqual(['rejected', 'rejected', 'rejected']);
  expect(committed()).toBe(0);
  expect(await writes.write(insert(1))).toEqual([{ id: 1 }]);
});

it('SQLite makes no checkpoint by itself, and ours keep the log short', async () => {
  file.run('create table texts (text text)');
  const writes = new GroupCommit(file);
  for (let at = 0; at < 20; at++)
    await writes.write(CompiledQuery.raw('insert into texts values (?)', ['x'.repeat(1e6)]));

  expect(file.run('pragma wal_autocheckpoint')).toEqual([{ wal_autocheckpoint: 0 }]);
  expect(statSync(`${path}-wal`).size).toBeLessThan(6e6);
  expect(reader.run('select count(*) as count from texts')).toEqual([{ count: 20 }]);
});
