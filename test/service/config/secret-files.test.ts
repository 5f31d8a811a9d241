import { mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Bff, withBff } from '../../support/bff';
import { eventually } from '../../support/eventually';

const dir = mkdtempSync(join(tmpdir(), 'secrets-'));
afterAll(() => rmSync(dir, { recursive: true }));

const logged = (bff: Bff, words: RegExp, times = 1) =>
  eventually(() => expect(bff.log.filter(({ msg }) => words.test(msg))).toHaveLength(times));

/** As Kubernetes does it: the file is a link through another link, and only that one changes. */
function mount(version: string, text: string): void {
  mkdirSync(join(dir, version));
  writeFileSync(join(dir, version, 'key'), text);
  symlinkSync(version, join(dir, 'next'));
  renameSync(join(dir, 'next'), join(dir, '..data'));
}

it('a changed key is used with no restart, a broken file changes nothing, and no key is ever shown', () => {
  mount('v1', 'expired-key\n');
  symlinkSync('..data/key', join(dir, 'key'));
  return withBff({ ORDER_API_KEY: '', ORDER_API_KEY_FILE: join(dir, 'key') }, async (bff) => {
    const { apiKey } = bff.orderApi;
    await bff.order().expect('Error-Code', 'order-api-denied');
    mount('v2', `\uFEFF${apiKey}\r\n`);
    await logged(bff, /secret has changed/);
    await bff.order().expect(201);

    mount('v3', '');
    await logged(bff, /last secret stays/);
    mount('v4', 'two\nlines');
    await logged(bff, /last secret stays/, 2);
    await bff.order().expect(201);

    bff.orderApi.answerNext('POST /orders', { message: `expired-key became ${apiKey}` }, 400);
    expect((await bff.order()).body.message).toContain('[hidden] became [hidden]');
    expect(JSON.stringify(bff.log)).not.toMatch(new RegExp(`expired-key|two.*lines|${apiKey}`));
  });
});

it('a running service does not move to another database', () => {
  const file = join(dir, 'database-url');
  writeFileSync(file, `sqlite:${dir}/first.sqlite`);
  return withBff({ DATABASE_URL: '', DATABASE_URL_FILE: file }, async (bff) => {
    const keyed = () => bff.order().set('Idempotency-Key', 'a').expect(201);
    const { body } = await keyed();
    writeFileSync(file, `sqlite:${dir}/second.sqlite`);
    await eventually(() => expect(bff.log.at(-1).cause).toMatch('takes a restart'));
    await keyed().expect(body);
  });
});
