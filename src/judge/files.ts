import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';

/** The folder that holds this package. */
export const PACKAGE_ROOT = join(__dirname, '../..');

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const digestOf = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex');

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A folder counts as inside itself. */
export function isInside(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

export function kindOf(path: string): 'file' | 'folder' | 'other' | 'missing' {
  try {
    const stats = statSync(path);
    if (stats.isFile()) return 'file';
    return stats.isDirectory() ? 'folder' : 'other';
  } catch {
    return 'missing';
  }
}

/** Text without its BOM, and with LF for every line ending. PowerShell's `>` writes UTF-16. */
export function decodeText(bytes: Buffer): string {
  const encodings: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };
  const encoding = encodings[bytes.toString('hex', 0, 2)] ?? 'utf-8';
  return new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, '\n');
}

/** Reads plain files only: a named pipe would never end. */
export function readText(path: string, maxMiB: number): string {
  const kind = kindOf(path);
  if (kind !== 'file') throw new Error(`${path} ${kind === 'missing' ? 'does not exist' : 'is not a file'}.`);
  if (statSync(path).size > maxMiB * 2 ** 20) throw new Error(`${path} is over the limit of ${maxMiB} MiB.`);
  return decodeText(readFileSync(path));
}
