import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { groupByCause } from '../../src/conformance/reports/causes';
import type { RunResult } from '../../src/conformance/run-result';

const folders: string[] = [];
afterAll(() => folders.forEach((dir) => rmSync(dir, { recursive: true, force: true })));

/** A temporary folder with these files in it. */
export function folder(files: Record<string, string | Buffer> = {}): string {
  const dir = mkdtempSync(join(tmpdir(), 'conformance-test-'));
  folders.push(dir);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content);
  }
  return dir;
}

export function candidate(name: 'plain-bff' | 'canned', ...args: string[]): string {
  return [`"${process.execPath}"`, `"${join(__dirname, 'candidates', `${name}.mjs`)}"`, ...args].join(' ');
}

export function causesOf(result: RunResult): string[] {
  return groupByCause(result)
    .map(({ cause }) => cause)
    .sort();
}
