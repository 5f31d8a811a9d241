import { spawn } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as templates from '../../src/guard/practices/templates';
import * as workflow from '../../src/guard/practices/workflow';
import { DEFAULT_KIT, type KitOptions } from '../../src/kit/options';
import { BIN, ROOT } from '../support/cli';

export const OUR_SERVICE = `exec "${process.execPath}" "${BIN}" serve`;

const folders: string[] = [];
afterAll(() => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

export function scratch(): string {
  folders.push(realpathSync(mkdtempSync(join(tmpdir(), 'kit-'))));
  return folders.at(-1)!;
}

/** From dist/, since only the build has the bundled sensors. */
export function aKit(options: Partial<KitOptions> = {}, dir = join(scratch(), 'kit')): string {
  const { writeKit } = jest.requireActual(join(ROOT, 'dist/kit/kit.js'));
  writeKit(dir, { ...DEFAULT_KIT, ...options }, { ...templates, ...workflow });
  return dir;
}

export const read = (...path: string[]): string => readFileSync(join(...path), 'utf8');

export function filesIn(dir: string): Record<string, string> {
  const paths = readdirSync(dir, { recursive: true, encoding: 'utf8' }).sort();
  return Object.fromEntries(
    paths.filter((path) => statSync(join(dir, path)).isFile()).map((path) => [path, read(dir, path)]),
  );
}

export function run(program: string, args: string[], cwd: string, env: NodeJS.ProcessEnv = {}) {
  return new Promise<{ code: number | null; output: string }>((resolve, reject) => {
    const child = spawn(program, args, {
      cwd,
      env: { ...process.env, NODE_PATH: '', ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    let output = '';
    for (const pipe of [child.stdout, child.stderr])
      pipe.setEncoding('utf8').on('data', (text) => (output += text));
    child.on('error', reject).on('close', (code) => resolve({ code, output }));
  });
}

export const sensors = (kit: string, ...args: string[]) =>
  run(process.execPath, ['sensors.cjs', ...args], kit);

/** The ids of the checks that did not pass in the kit's last run. */
export function unpassed(kit: string): string[] {
  const { checks } = JSON.parse(read(kit, 'conformance-report/result.json'));
  return checks.filter(({ status }: any) => status !== 'passed').map(({ id }: any) => id);
}
