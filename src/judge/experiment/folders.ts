import { realpathSync } from 'node:fs';
import { basename, dirname, relative, resolve } from 'node:path';
import { globSync, isDynamicPattern } from 'tinyglobby';
import { isInside, kindOf } from '../../support/files';
import { quoted } from '../../support/schema';
import { withHome } from './source';

export interface Folder {
  /** With links resolved. */
  dir: string;
  /** Its id, if it was found by a glob and is given none. */
  defaultId?: string;
  /** Fills in `{name}`, `{parent}` and `{dir}`. */
  fill: (text: string) => string;
}

function folderAt(path: string): Folder {
  const values = { '{name}': basename(path), '{parent}': basename(dirname(path)), '{dir}': path };
  return {
    dir: realpathSync(path),
    fill: (text) => text.replace(/\{(name|parent|dir)\}/g, (key) => values[key as keyof typeof values]),
  };
}

/** The one folder that `text` names, or all that it matches as a glob, in natural order. */
export function foldersOf(text: string, base: string): Folder[] {
  const path = resolve(base, withHome(text));
  if (kindOf(path) === 'folder') return [folderAt(path)];
  if (!isDynamicPattern(text)) {
    throw new Error(`${path} ${kindOf(path) === 'missing' ? 'does not exist' : 'is not a folder'}.`);
  }

  const options = { cwd: base, absolute: true, onlyDirectories: true, expandDirectories: false };
  const matches = globSync(withHome(text).replace(/\/+$/, ''), options).map((match) => resolve(match));
  if (matches.length === 0) throw new Error(`no folder matches ${quoted(text)} from ${base}.`);
  return matches.sort(new Intl.Collator('en', { numeric: true }).compare).map((match) => {
    return { ...folderAt(match), defaultId: isInside(match, base) ? relative(base, match) : match };
  });
}
