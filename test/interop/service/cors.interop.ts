import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { withBff } from '../../support/bff';
import { launchBrowser } from '../../support/browser';

async function servePage() {
  const server = createServer((_request, response) => response.end('<!doctype html><title>Shop</title>'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { server, origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

it('a page from an allowed origin sends our headers and reads ours, and another page cannot order', async () => {
  const [shop, stranger, browser] = await Promise.all([servePage(), servePage(), launchBrowser()]);
  await withBff({ CORS_ORIGINS: shop.origin }, async (bff) => {
    const page = await browser.newPage();
    const send = (path: string, init: RequestInit) =>
      page.evaluate(
        ([url, options]) =>
          fetch(url, options).then(
            ({ status, headers }) => ({ status, ...Object.fromEntries(headers) }),
            String,
          ),
        [bff.url + path, init] as const,
      );
    const search = () =>
      send('/findAvailableProducts?from-date=2000-01-01&to-date=2100-01-01', { headers: { pageSize: '2' } });
    const order = () =>
      send('/orders', {
        method: 'POST',
        headers: { 'Content-Type': 'application/json', 'Idempotency-Key': 'k' },
        body: '{"productid":1,"count":2}',
      });

    await page.goto(stranger.origin);
    expect([await search(), await order()]).toEqual([
      'TypeError: Failed to fetch',
      'TypeError: Failed to fetch',
    ]);
    expect(bff.orderApi.calls()).toEqual([]);

    await page.goto(shop.origin);
    expect(await search()).toMatchObject({ status: 200 });
    bff.orderApi.script({
      on: 'GET /products',
      fault: 'answer',
      status: 429,
      headers: { 'Retry-After': '7' },
    });
    expect(await search()).toMatchObject({ status: 429, 'retry-after': '7', 'error-code': 'read-throttled' });
    bff.orderApi.script({ on: 'POST /orders', fault: 'answer', status: 409 });
    expect(await order()).toMatchObject({ status: 202, link: expect.stringContaining('/monitor/') });
  }).finally(() => Promise.all([browser.close(), shop.server.close(), stranger.server.close()]));
});
