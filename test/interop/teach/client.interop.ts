// The built ES module, straight in Chromium, on a page that is no secure context and calls another origin.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { createClient } from '../../../src/client';
import { accepted, answer, drop, monitor, scripted, type Step } from '../../client/scripted';
import { useBff } from '../../support/bff';
import { launchBrowser } from '../../support/browser';
import { ROOT } from '../../support/cli';
import { startNginx } from '../../support/nginx';

const bff = useBff({ CORS_ORIGINS: '*' });
const MODULE = readFileSync(join(ROOT, 'dist/client/index.mjs'), 'utf8');
const PAGE = `<link rel="icon" href="data:,">
  <script type="module">import { createClient } from './client.mjs'; window.createClient = createClient</script>`;

let browser: Browser;
beforeAll(async () => (browser = await launchBrowser(['--host-resolver-rules=MAP shop.test 127.0.0.1'])));
afterAll(() => browser?.close());

/** The page's own server goes on with the steps, once it has served the page. */
async function onPage(steps: Step[], test: (page: Page, lines: () => string[]) => Promise<void>) {
  const site = await scripted([
    answer(200, PAGE, { 'Content-Type': 'text/html', Connection: 'close' }),
    answer(200, MODULE, { 'Content-Type': 'text/javascript', Connection: 'close' }),
    ...steps,
  ]);
  const page = await browser.newPage();
  try {
    await page.goto(site.url.replace('127.0.0.1', 'shop.test'));
    expect(await page.evaluate('typeof crypto.randomUUID')).toBe('undefined');
    await test(page, () => site.seen.slice(2).map(({ line }) => line));
  } finally {
    await page.close();
    await site.close();
  }
}

const order = (page: Page, url: string, productid = 1) =>
  page.evaluate(`createClient('${url}', { pauseMs: 20 }).createOrder({ productid: ${productid}, count: 2 })`);

it('searches, follows a monitor and reads a refusal, across origins', () =>
  onPage([], async (page) => {
    const search = `findProducts({ 'from-date': '2000-01-01', 'to-date': '2100-01-01', pageSize: 2 })`;
    expect(await page.evaluate(`createClient('${bff.url}').${search}`)).toHaveLength(2);

    bff.orderApi.script({ on: 'POST /orders', fault: 'store-then-drop', times: 2 });
    expect(await order(page, bff.url)).toMatchObject({ outcome: 'created', id: bff.orderApi.orders()[0].id });
    expect(bff.orderApi.orders()).toHaveLength(1);
    expect(await order(page, bff.url, 999_999)).toMatchObject({
      outcome: 'refused',
      code: 'creation-refused',
    });
  }));

it("takes a path as its base, and gets through a lost connection and a gateway's page", () =>
  onPage([drop, answer(504, '<h1>nginx</h1>'), accepted(), monitor(201, { id: 8 })], async (page, lines) => {
    expect(await order(page, '/api')).toMatchObject({ outcome: 'created', id: 8 });
    expect(lines()).toEqual([...Array(3).fill('POST /api/orders'), 'GET /api/monitor/12']);
  }));

it('does not follow a redirect', () =>
  onPage([answer(303, '', { Location: '/login' })], async (page, lines) => {
    expect(await order(page, '/')).toMatchObject({ outcome: 'unknown' });
    expect(lines()).toEqual(['POST /orders']);
  }));

it("in Node, it gets through nginx's 504 under a prefix that the service does not know", async () => {
  const nginx = await startNginx({ upstream: bff.url, timeoutMs: 500, prefix: '/shop' });
  try {
    bff.orderApi.script({ on: 'POST /orders', fault: 'delay', delayMs: 2000 });
    const statuses: number[] = [];
    const watched = async (url: string, init: RequestInit) => {
      const response = await fetch(url, init);
      statuses.push(response.status);
      return response;
    };
    const client = createClient(new URL('/shop', nginx.url), { pauseMs: 50, fetch: watched });
    const result = await client.createOrder({ productid: 1, count: 2 });

    expect(statuses[0]).toBe(504);
    expect(bff.orderApi.calls('POST /orders')).toHaveLength(1);
    expect(result).toMatchObject({ outcome: 'created', id: bff.orderApi.orders()[0].id });
  } finally {
    await nginx.close();
  }
});
