import { exec } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { usePrograms } from '../../support/long-running';
import { clientOf, monitorOf } from '../../support/bff';
import { ROOT } from '../../support/cli';

// These start from the last commit, as a user would, so they do not see uncommitted changes.
const scratch = mkdtempSync(join(tmpdir(), 'product-bff-install-'));
const clone = join(scratch, 'clone');
const start = usePrograms();
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_|NODE_ENV$)/.test(name)),
);
const sh = async (command: string, cwd: string) => (await promisify(exec)(command, { cwd, env })).stdout;

beforeAll(() => sh(`git clone --quiet "${ROOT}" clone`, scratch));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** Starts the demo, searches, and follows its slow order to 201. */
async function tryDemo(args: string[], cwd: string) {
  const demo = start(args, { cwd, env: { ...env, PORT: '0' } });
  await demo.says('Ctrl-C', 240_000);
  const bff = clientOf(/demo of the BFF, at (\S+)/.exec(demo.output())![1]);
  expect((await bff.search({}, '5').expect(200)).body).toHaveLength(5);
  const slowOrder = JSON.parse([...demo.output().matchAll(/-d '(.*?)'/g)][1][1]);
  expect((await bff.ending(monitorOf(await bff.order(slowOrder)))).statusCode).toBe(201);
  expect(await demo.stop()).toBe(0);
}

it('on a fresh clone, `npm start` alone installs, builds and runs the demo', async () => {
  const npm = (await sh('readlink -f "$(command -v npm)"', clone)).trim();
  await tryDemo([npm, 'start'], clone);
  expect(await sh('git status --porcelain', clone)).toBe('');
});

describe.each([
  [
    "npm pack's tarball",
    async () => join(clone, (await sh('npm pack --silent', clone)).trim().split('\n').at(-1)!),
  ],
  ['a git URL', async () => `git+file://${clone}`],
])('installed from %s', (name, source) => {
  const project = join(scratch, name.replaceAll(/\W/g, '-'));
  const bin = join(project, 'node_modules/.bin/product-bff');

  beforeAll(async () => {
    mkdirSync(project);
    writeFileSync(join(project, 'package.json'), '{ "private": true }');
    await sh(`npm install --no-audit --no-fund "${await source()}"`, project);
  });

  it('holds no tests', () => {
    const files = readdirSync(join(project, 'node_modules/product-bff'), {
      recursive: true,
      encoding: 'utf8',
    });
    expect(files).toContain('dist/index.d.ts');
    expect(files.filter((file) => /^(test|bench|src)\b|^(dist|spec).*\.(test|interop)\./.test(file))).toEqual(
      [],
    );
  });

  it('runs the demo', () => tryDemo([bin, 'demo'], project));

  it('runs conform, kit and explain', async () => {
    expect(await sh(`${bin} conform --only events/record-is-the-first-product`, project)).toMatch(/passed/i);
    await sh(`${bin} kit task`, project);
    expect(existsSync(join(project, 'task/BRIEF.md'))).toBe(true);
    expect(await sh(`${bin} explain filter-violated`, project)).toMatch(/Error-Code: filter-violated/i);
  });

  it('exports the service and the sandbox, with types', async () => {
    const program = `import { ProductBffModule, readConfig, startSandbox, startService } from 'product-bff';
      const sandbox = await startSandbox();
      const service = await startService(readConfig({ ...sandbox.settings, PORT: '0', LOG_LEVEL: 'silent' }));
      const { status } = await fetch(service.url + '/orders');
      console.log(ProductBffModule.name, status, sandbox.orderApi.calls('GET /orders').length);
      await service.close();
      await sandbox.close();`;
    writeFileSync(join(project, 'use.mts'), program);
    const tsc = `${ROOT}/node_modules/.bin/tsc --strict --skipLibCheck --module nodenext --target es2023`;
    await sh(`${tsc} --types node --typeRoots ${ROOT}/node_modules/@types use.mts`, project);
    expect(await sh('node use.mjs', project)).toBe('ProductBffModule 200 1\n');
  });
});
