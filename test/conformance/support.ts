import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { groupByCause } from '../../src/conformance/reports/causes';
import type { RunResult } from '../../src/conformance/run-result';
import MUTANTS from '../mutants/core';
import { writePlainService } from '../mutants/plain-service';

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

export function candidate(name: 'canned', ...args: string[]): string {
  return [`"${process.execPath}"`, `"${join(__dirname, 'candidates', `${name}.mjs`)}"`, ...args].join(' ');
}

/** The command that starts the plain service: as it is, as the mutant with this id, or with one patch. */
export function plainService(defect?: string | object): string {
  const patches =
    typeof defect === 'string' ? MUTANTS.find(({ id }) => id === defect).patches : defect && [defect];
  return `"${process.execPath}" "${writePlainService(folder(), patches)}"`;
}

export function causesOf(result: RunResult): string[] {
  return groupByCause(result)
    .map(({ cause }) => cause)
    .sort();
}
