import { createHash, randomUUID } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';

const MAX_ENTRIES = 500_000;
const MAX_READ_BYTES = 2 ** 20;
/** Too many files to read: their sizes and times stand for them. */
const BULKY = new Set(['node_modules', '.venv', 'venv', 'vendor', 'target']);

/**
 * Changes when anything in these files and folders does. Links to folders are not followed.
 * A tree that is too large to walk gets a new fingerprint each time, and so never passes for unchanged.
 */
export function fingerprint(paths: readonly string[], skipped: readonly string[] = []): string {
  const hash = createHash('sha256');
  let entries = 0;

  function add(path: string, bulky: boolean): void {
    if (skipped.includes(path) || basename(path) === '.git' || (entries += 1) > MAX_ENTRIES) return;
    hash.update(`\0${path}\0`);
    try {
      let stats = lstatSync(path);
      if (stats.isDirectory()) {
        for (const name of readdirSync(path).sort()) add(join(path, name), bulky || BULKY.has(name));
        return;
      }
      if (stats.isSymbolicLink()) {
        hash.update(readlinkSync(path));
        stats = statSync(path);
      }
      if (!stats.isFile()) return;
      hash.update(`${stats.mode} ${stats.size} `);
      hash.update(bulky || stats.size > MAX_READ_BYTES ? String(stats.mtimeMs) : readFileSync(path));
    } catch {
      hash.update('unreadable');
    }
  }

  for (const path of paths) add(path, false);
  return entries > MAX_ENTRIES ? randomUUID() : hash.digest('hex');
}
