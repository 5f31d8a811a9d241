import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startSandbox } from '../../src/sandbox/sandbox';
import { BIN, ROOT } from '../support/cli';
import { eventually } from '../support/eventually';
import { freePort, occupyPort } from '../support/free-port';
import { usePrograms } from '../support/long-running';

const start = usePrograms();
let dir: string;
beforeEach(() => (dir = mkdtempSync(join(tmpdir(), 'demo-test-'))));
afterEach(() => rmSync(dir, { recursive: true, force: true }));

const run = (args: string[], env: Record<string, string> = {}) =>
  start(args, { cwd: dir, env: { TMPDIR: dir, NODE_DISABLE_COMPILE_CACHE: '1', PORT: '0', ...env } });
const npmStart = (env?: Record<string, string>) => run([join(ROOT, 'scripts/start.mjs')], env);
const urlOf = (output: string) => /demo of the BFF, at (\S+)/.exec(output)![1];

describe('product-bff demo', () => {
  it('searches, orders, and completes every slow order once', async () => {
    const demo = run([BIN, 'demo']);
    await demo.says('Ctrl-C');
    const url = urlOf(demo.output());
    const [body, slowBody] = [...demo.output().matchAll(/-d '(.*?)'/g)].map((match) => match[1]);
    const post = (body: string) =>
      fetch(`${url}/orders`, { method: 'POST', body, headers: { 'content-type': 'application/json' } });

    const found = await fetch(/'(http\S+findAvailable\S+)'/.exec(demo.output())![1], {
      headers: { pageSize: '5' },
    });
    await demo.says(`product-queries {"id":${(await found.json())[0].id},`);
    expect((await post(body)).status).toBe(201);
    for (const slow of [await post(slowBody), await post(slowBody)]) {
      expect(slow.status).toBe(202);
      const monitor = url + /<(.*)>/.exec(slow.headers.get('link')!)![1];
      await eventually(async () =>
        expect((await (await fetch(monitor)).json()).response.statusCode).toBe(201),
      );
    }
    expect(await (await fetch(`${url}/orders`)).json()).toHaveLength(3);
  });

  it('ignores the settings of a real deployment, and leaves nothing behind', async () => {
    const demo = run([BIN, 'demo'], {
      HOST: '0.0.0.0',
      DATABASE_URL: 'sqlite:real.sqlite',
      ORDER_API_KEY_FILE: 'missing',
      KAFKA_TLS: 'true',
    });
    await demo.says('Ctrl-C');

    expect(urlOf(demo.output())).toMatch(/^http:\/\/127\.0\.0\.1:/);
    expect(await demo.stop('SIGINT')).toBe(0);
    expect(readdirSync(dir)).toEqual([]);
  });

  it('says in one line that its port is busy', async () => {
    const { port, release } = await occupyPort();
    const demo = run([BIN, 'demo'], { PORT: `${port}`, LOG_LEVEL: 'silent' });

    expect(await demo.exited.finally(release)).toBe(2);
    expect(demo.output()).toMatch(new RegExp(`^Port ${port} is in use.*\n$`));
    expect(readdirSync(dir)).toEqual([]);
  });
});

describe('npm start', () => {
  it('is the demo when no dependency is named, and ends on a signal', async () => {
    writeFileSync(join(dir, '.env'), 'ORDER_API_URL=\nORDER_API_KEY=unused\n');
    const port = await freePort();
    const started = npmStart({ PORT: `${port}` });

    await started.says(`demo of the BFF, at http://127.0.0.1:${port}`);
    expect(await started.stop()).toBe(0);
  });

  it.each(['ORDER_API_URL=http://127.0.0.1:1', 'KAFKA_BOOTSTRAP_SERVERS=127.0.0.1:1', 'NODE_ENV=production'])(
    'never falls back on stand-ins with %s, from the environment or from .env',
    async (setting) => {
      const fromEnvironment = npmStart(Object.fromEntries([setting.split('=')]));
      expect(await fromEnvironment.exited).toBe(2);
      writeFileSync(join(dir, '.env'), `\uFEFFexport ${setting}\r\n`);
      const fromFile = npmStart();
      expect(await fromFile.exited).toBe(2);

      for (const { output } of [fromEnvironment, fromFile])
        expect(output()).toContain('ORDER_API_KEY is required');
    },
  );

  it('serves against the dependencies that are named', async () => {
    const sandbox = await startSandbox();
    try {
      const order = sandbox.orderApi.addOrder({ productid: 1, count: 7 });
      const port = await freePort();
      const started = npmStart({ ...sandbox.settings, PORT: `${port}` });
      await started.says('listening');

      expect(await (await fetch(`http://127.0.0.1:${port}/orders`)).json()).toEqual([order]);
      expect(await started.stop()).toBe(0);
    } finally {
      await sandbox.close();
    }
  });
});
