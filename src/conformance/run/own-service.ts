import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { shellWord } from '../../support/escape';
import { specRoot } from '../spec/spec-files';
import type { Command } from '../stage/candidate';

/** Our own service, started like any other. Its folder is empty, so that no `.env` of the user's steers it. */
export function ownService(): Command & { remove: () => void } {
  const bin = join(specRoot(), 'bin/product-bff.js');
  if (!existsSync(bin)) throw new Error('Name the service to test, with --cmd or --url.');
  const cwd = mkdtempSync(join(tmpdir(), 'product-bff-'));
  return {
    cmd: `exec ${shellWord(process.execPath)} ${shellWord(bin)} serve`,
    cwd,
    remove: () => rmSync(cwd, { recursive: true, force: true }),
  };
}
