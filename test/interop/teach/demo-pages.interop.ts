// With SCREENSHOTS=folder it saves what it sees; docs/playground.png is its light.png.
import { join } from 'node:path';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { startDemo } from '../../../src/teach/demo';
import { launchBrowser } from '../../support/browser';

let browser: Browser;
let demo: Awaited<ReturnType<typeof startDemo>>;
let playgroundUrl: string;
let problems: string[];

beforeAll(async () => {
  let printed = '';
  const patient = { ORDER_API_TIMEOUT_MS: '60000', KAFKA_PUBLISH_TIMEOUT_MS: '60000' };
  demo = await startDemo({ PORT: '0', LOG_LEVEL: 'silent', ...patient }, (text) => (printed += text));
  playgroundUrl = /Playground:.*?(http:\/\/127\.0\.0\.1:\d+\/)/.exec(printed)![1];
  browser = await launchBrowser();
});
afterAll(() => Promise.all([browser?.close(), demo?.close()]));
beforeEach(() => (problems = []));
afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  expect(problems).toEqual([]);
});

/** A page on which any error, broken policy or request to another origin fails the test. */
async function open(url: string, options: BrowserContextOptions = {}) {
  const page = await browser.newPage({
    viewport: { width: 1240, height: 800 },
    reducedMotion: 'reduce',
    ...options,
  });
  page.setDefaultTimeout(90_000);
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  page.on('request', (request) => {
    if (![new URL(url).origin, 'data:'].some((start) => request.url().startsWith(start)))
      problems.push(request.url());
  });
  await page.goto(url);
  return page;
}

async function save(page: Page, name: string) {
  const folder = process.env.SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`), fullPage: true });
}

async function ended(page: Page) {
  await page.locator('#status:not(.busy)').waitFor();
  return page.getByRole('status').textContent();
}

const background = (page: Page) => page.evaluate('getComputedStyle(document.body).backgroundColor');

describe('the playground', () => {
  it('shows a 202 and its monitor with one click, row by row', async () => {
    const page = await open(playgroundUrl);
    await page.evaluate(`
      window.rowCounts = [];
      new MutationObserver(([{ target }]) => rowCounts.push(target.children.length))
        .observe(document.querySelector('#lanes ol'), { childList: true });`);
    await page.getByRole('button', { name: 'Watch a slow order' }).click();

    expect(await ended(page)).toMatch(/^202, then the monitor ended with 201: \d+ attempts, 1 order stored/);
    const lanes = await page.locator('#lanes').innerText();
    expect(lanes).toMatch(/\(key (\w{8})…\)[^]*does not answer[^]*\(key \1…\)[^]*ended with 201/);
    expect((await page.evaluate<number[]>('rowCounts')).length).toBeGreaterThan(2);
    expect(await page.locator('#lessons').innerText()).toContain('Why 202');
    expect(await background(page)).toBe('rgb(246, 247, 249)');
    await save(page, 'light');
  });

  it('gives the status on each other button, also when one interrupts another', async () => {
    const page = await open(playgroundUrl, { colorScheme: 'dark' });
    const [first, ...others] = await page.locator('.stories button').all();
    await first.click();
    for (const story of others) {
      const status = (await story.innerText()).slice(0, 3);
      await story.click();
      expect(await ended(page)).toContain(status);
      expect(await page.locator('.lesson').last().innerText()).toContain(`Why ${status}`);
      if (status === '503') await save(page, 'dark');
    }
    expect(await background(page)).toBe('rgb(15, 18, 24)');
  });

  it("works from the keyboard at a phone's width, and keeps a user's text as text", async () => {
    const page = await open(playgroundUrl, { viewport: { width: 360, height: 740 } });
    const { keyboard } = page;
    const tabTo = async (selector: string) => {
      for (let presses = 0; presses < 20; presses++) {
        await keyboard.press('Tab');
        if (await page.locator(`${selector}:focus`).count()) return;
      }
      throw new Error(`Tab never reached ${selector}.`);
    };
    const name = '<img src=x onerror=alert(1)></pre>🐌';

    await tabTo('#operation');
    await keyboard.press('ArrowDown');
    await tabTo('#text');
    await keyboard.press('ControlOrMeta+A');
    await keyboard.insertText(JSON.stringify({ name, type: 'food', inventory: 1 }));
    await tabTo('#orderApi');
    await keyboard.press('ArrowDown');
    await tabTo('form button');
    await keyboard.press('Enter');
    expect(await ended(page)).toContain('1 product stored');
    await tabTo('summary');
    await keyboard.press('Enter');

    expect(await page.locator('details[open] pre').innerText()).toContain(name);
    expect(await page.locator('img').count()).toBe(0);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(360);
    await save(page, 'phone');
  });
});

it('the API docs render, and "try it" reaches the service', async () => {
  const page = await open(`${demo.url}/docs`);
  for (const [id, status] of [
    ['.opblock-get:has([data-path="/findAvailableProducts"])', '200'],
    ['.opblock-post:has([data-path="/orders"])', '201'],
  ]) {
    const operation = page.locator(id);
    await operation.locator('.opblock-summary-control').click();
    await operation.getByRole('button', { name: 'Execute' }).click();
    expect(await operation.locator('.live-responses-table tbody .response-col_status').innerText()).toBe(
      status,
    );
  }
  expect(await (await fetch(`${demo.url}/orders`)).json()).toHaveLength(1);
  expect(await page.locator('.errors-wrapper').count()).toBe(0);
  await save(page, 'docs');
});
