// The built client, reached by its name as users do, against the real service.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { createClient } from '../../src/client';
import { AN_ORDER, useBff } from '../support/bff';
import { ROOT } from '../support/cli';

const bff = useBff();
const on = 'POST /orders';
const node = async (...args: string[]) =>
  (await promisify(execFile)(process.execPath, args, { cwd: ROOT })).stdout;

it("the manual's example runs as an ES module", async () => {
  const [, example] = /```ts\n([^]*?)```/.exec(readFileSync(join(ROOT, 'docs/client.md'), 'utf8'))!;
  const printed = await node('--input-type=module', '-e', example.replace('http://127.0.0.1:8080', bff.url));
  expect(bff.orderApi.orders()).toHaveLength(1);
  expect(printed).toContain(String(bff.orderApi.orders()[0].id));
});

it('require loads nothing but the client', async () => {
  const program = `require('product-bff/client').createClient('${bff.url}').listOrders()
    .then((orders) => console.log(JSON.stringify({ orders, files: Object.keys(require.cache) })))`;
  const { orders, files } = JSON.parse(await node('-e', program));
  expect(orders).toEqual([]);
  expect(files.filter((file: string) => !file.includes(join('dist', 'client')))).toEqual([]);
});

it('a bundle for browsers needs no other file', async () => {
  const { metafile } = await build({
    stdin: { contents: "export * from 'product-bff/client'", resolveDir: ROOT },
    absWorkingDir: ROOT,
    bundle: true,
    platform: 'browser',
    write: false,
    metafile: true,
  });
  expect(Object.keys(metafile.inputs).sort()).toEqual(['<stdin>', 'dist/client/index.mjs']);
});

it("results narrow, with a browser's types alone", async () => {
  const flags = '--ignoreConfig --noEmit --strict --skipLibCheck --module nodenext --lib es2022,dom';
  const tsc = require.resolve('typescript/bin/tsc');
  expect(await node(tsc, ...flags.split(' '), 'test/client/narrows.mts')).toBe('');
});

it('a dropped call is followed to its one order', async () => {
  bff.orderApi.script({ on, fault: 'store-then-drop', times: 2 });
  const result = await createClient(bff.url, { pauseMs: 20 }).createOrder(AN_ORDER);
  expect(bff.orderApi.orders()).toHaveLength(1);
  expect(result).toMatchObject({ outcome: 'created', id: bff.orderApi.orders()[0].id });
});

it("the service's refusal is refused, under the caller's key too", async () => {
  const result = await createClient(bff.url).createOrder({ productid: 999_999, count: 1 }, { key: 'k' });
  expect(result).toMatchObject({ outcome: 'refused', status: 400, code: 'creation-refused', key: 'k' });
});

it('the key of an unknown result finds its order', async () => {
  const { createOrder } = createClient(bff.url, { pauseMs: 20 });
  bff.orderApi.script({ on, fault: 'store-then-answer', status: 201, rawBody: 'done', times: 1 });
  const { outcome, key } = await createOrder(AN_ORDER);
  expect(outcome).toBe('unknown');

  const again = await createOrder(AN_ORDER, { key });
  expect(bff.orderApi.orders()).toHaveLength(1);
  expect(again).toEqual({ outcome: 'created', id: bff.orderApi.orders()[0].id, key });
});
