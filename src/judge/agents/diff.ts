import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { TRACE_FILE } from '../../kit/manifest';
import { BULKY } from '../inspect/fingerprint';

const LEFT_OUT = new Set([...BULKY, '.git', '__pycache__', 'conformance-report', TRACE_FILE]);
const MAX_FILES = 2000;
const MAX_FILE_BYTES = 4 * 2 ** 20;
const MAX_EDITED_LINES = 5000;

function* filesIn(root: string, folder = ''): Generator<string> {
  for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
    if (LEFT_OUT.has(entry.name)) continue;
    if (entry.isDirectory()) yield* filesIn(root, join(folder, entry.name));
    else yield join(folder, entry.name);
  }
}

/** A link is not followed, and what is not text is only described. */
function textOf(path: string): string {
  const stats = lstatSync(path);
  if (stats.isSymbolicLink()) return `A link to ${readlinkSync(path)}\n`;
  const bytes = stats.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(path) : undefined;
  return bytes && !bytes.includes(0) ? bytes.toString() : `A file of ${stats.size} bytes\n`;
}

/** What an agent made of its kit, as a unified diff, without dependencies and reports. */
export function diffOf(kit: string, work: string): string {
  const [before, after] = [new Set(filesIn(kit)), new Set(filesIn(work))];
  const paths = [...new Set([...before, ...after])].sort();
  const patches = paths.slice(0, MAX_FILES).map((path) => {
    const [from, old] = before.has(path) ? [`a/${path}`, textOf(join(kit, path))] : ['/dev/null', ''];
    const [to, now] = after.has(path) ? [`b/${path}`, textOf(join(work, path))] : ['/dev/null', ''];
    if (old === now) return '';
    const options = { maxEditLength: MAX_EDITED_LINES, headerOptions: FILE_HEADERS_ONLY };
    return (
      createTwoFilesPatch(from, to, old, now, undefined, undefined, options) ??
      `More than ${MAX_EDITED_LINES} lines of ${path} differ.\n`
    );
  });
  return (
    patches.join('') +
    (paths.length > MAX_FILES ? `${paths.length - MAX_FILES} more files are not compared.\n` : '')
  );
}
