import { createHash, randomUUID } from 'node:crypto';
import { lstatSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { basename, relative } from 'node:path';
import { joinBytes, namesIn } from '../byte-paths';

const MAX_ENTRIES = 500_000;
const MAX_READ_BYTES = 8 * 2 ** 20;
/** Too many files to read: their sizes and times stand for them. */
export const BULKY = new Set(['node_modules', '.venv', 'venv', 'vendor', 'target']);

export const digestOf = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex');

/**
 * Changes when anything in a file or folder does, and not when it is moved. Links to folders inside it are not
 * followed. A tree that is too large to walk gets a new fingerprint each time, and so never passes for unchanged.
 */
export function fingerprint(root: string, skipped: readonly string[] = []): string {
  const hash = createHash('sha256');
  let entries = 0;

  function add(bytes: Buffer, bulky: boolean): void {
    const path = bytes.toString();
    if (
      (path !== root && skipped.includes(path)) ||
      basename(path) === '.git' ||
      (entries += 1) > MAX_ENTRIES
    )
      return;
    hash.update(`\0${relative(root, path)}\0`);
    try {
      let stats = path === root ? statSync(bytes) : lstatSync(bytes);
      if (stats.isDirectory()) {
        for (const name of namesIn(bytes)) add(joinBytes(bytes, name), bulky || BULKY.has(name.toString()));
        return;
      }
      if (stats.isSymbolicLink()) {
        hash.update(readlinkSync(bytes));
        stats = statSync(bytes);
      }
      if (!stats.isFile()) return;
      hash.update(`${stats.mode & 0o100} ${stats.size} `);
      hash.update(bulky || stats.size > MAX_READ_BYTES ? String(stats.mtimeMs) : readFileSync(bytes));
    } catch {
      hash.update('unreadable');
    }
  }

  add(Buffer.from(root), false);
  return entries > MAX_ENTRIES ? randomUUID() : hash.digest('hex');
}
