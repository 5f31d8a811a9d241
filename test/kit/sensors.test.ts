import { existsSync, realpathSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { ROOT } from '../support/cli';
import { aKit, read, sensors } from './support';

const meta = JSON.parse(read(ROOT, 'dist/kit/sensors.meta.json'));
const inputs = Object.keys(meta.inputs);
const packages = [
  ...new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [])),
];
const kit = aKit();
const script = read(kit, 'sensors.cjs');

it("holds none of the service's code, nor the judge's", () => {
  const ours = inputs
    .filter((path) => !/^node_modules|built-in-sqlite|kit\/manifest/.test(path))
    .map((path) => path.split('/')[1]);
  expect([...new Set(ours)].sort()).toEqual(['cli', 'conformance', 'guard', 'sandbox', 'support']);
  expect(packages.filter((name) => /nestjs|fastify|kafkajs|axios|libsql/.test(name))).toEqual([]);
});

it("needs only Node's own modules", () => {
  const [{ imports }] = Object.values<any>(meta.outputs);
  // fdir asks whether an optional package is there, and does without it.
  const loaded = imports.filter(({ kind }: any) => kind !== 'require-resolve');
  expect(loaded.map(({ path }: any) => path).filter((path: string) => !isBuiltin(path))).toEqual([]);
});

it('names no path of the machine that built it', () => {
  const paths = [ROOT, realpathSync(join(ROOT, 'node_modules')), join(homedir(), '.')];
  expect(paths.filter((path) => path.length > 1 && script.includes(`${path}/`))).toEqual([]);
  expect(inputs.filter((path) => /^[./]/.test(path))).toEqual([]);
});

it('carries the licence of each package that it bundles', () => {
  const licences = script.slice(script.lastIndexOf('/*! Licences')).split(/^-{80}$/m);
  expect(packages.length).toBeGreaterThan(5);
  for (const dir of ['.', ...packages]) {
    const { name, version } = JSON.parse(read(ROOT, dir, 'package.json'));
    expect(licences.find((text) => text.includes(`\n${name} ${version} (`))).toMatch(
      /copyright[^]+(permission|redistribution)/i,
    );
  }
});

it('runs with no node_modules above it, and its examples are valid', async () => {
  for (let dir = kit; dir !== dirname(dir); dir = dirname(dir))
    expect(existsSync(join(dir, 'node_modules'))).toBe(false);
  expect(await sensors(kit, 'examples', 'validate')).toMatchObject({ code: 0 });
});

it("keeps to the kit's level", async () => {
  const { code, output } = await sensors(kit, 'conform', '--list', '--level', 'production');
  expect({ code, output }).toEqual({ code: 2, output: 'This kit has the core level only.\n' });
});
