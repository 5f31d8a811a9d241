import { readdirSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, relative, resolve } from 'node:path';
import picomatch from 'picomatch';
import { isInside, kindOf } from '../../support/files';
import { quoted } from '../../support/schema';
import type { Logged } from '../usage/usage';
import type { RunEntry } from './schema';
import { withHome } from './source';

export interface Folder {
  /** With links resolved. */
  dir: string;
  /** Its id, if it was found by a glob and is given none. */
  defaultId?: string;
  /** What the folder itself says about its run. The file's own keys win. */
  implied?: RunEntry;
  /** Its usage, if no log is named. */
  logged?: Logged;
  /** Fills in `{name}`, `{parent}` and `{dir}`. */
  fill: (text: string) => string;
}

export function folderAt(path: string): Folder {
  const values = { '{name}': basename(path), '{parent}': basename(dirname(path)), '{dir}': path };
  return {
    dir: realpathSync(path),
    fill: (text) => text.replace(/\{(name|parent|dir)\}/g, (key) => values[key as keyof typeof values]),
  };
}

/** A link such as `latest` would make one run count twice. */
export function refuseRepeats(folders: Folder[]): Folder[] {
  const names = new Map<string, string | undefined>();
  for (const { dir, defaultId } of folders) {
    if (names.has(dir)) {
      throw new Error(
        `${names.get(dir)} and ${defaultId} are the same folder, and would count twice. Remove the link, or match only one.`,
      );
    }
    names.set(dir, defaultId);
  }
  return folders;
}

/** Globbing libraries leave out a link to a folder, and a run must never be left out in silence. */
function expand(dir: string, [step, ...rest]: string[]): string[] {
  if (step === undefined) return [dir];
  const [braces, choices] = /\{([^{}]*\/[^{}]*)\}/.exec(step) ?? [];
  if (braces && choices) {
    return choices
      .split(',')
      .flatMap((choice) => expand(dir, [...step.replace(braces, () => choice).split('/'), ...rest]));
  }
  const isGlob = picomatch.scan(step).isGlob;
  const entries = isGlob
    ? readdirSync(dir, { withFileTypes: true }).filter(({ name }) => picomatch.isMatch(name, step))
    : [];
  const named = isGlob ? entries.map(({ name }) => name) : [step];
  const next = named
    .map((name) => resolve(dir, name))
    .flatMap((path) => {
      if (kindOf(path) === 'missing' && isGlob) throw new Error(`${path} is a link that leads nowhere.`);
      return kindOf(path) === 'folder' ? expand(path, rest) : [];
    });
  if (step !== '**') return next;
  const deeper = entries
    .filter((entry) => entry.isDirectory())
    .flatMap(({ name }) => expand(resolve(dir, name), [step, ...rest]));
  return [...(rest.length > 0 ? expand(dir, rest) : []), ...next, ...deeper];
}

/** The one folder that `text` names, or all that it matches as a glob, in natural order. */
export function foldersOf(text: string, base: string): Folder[] {
  const path = resolve(base, withHome(text));
  if (kindOf(path) === 'folder') return [folderAt(path)];
  if (!picomatch.scan(text).isGlob) {
    throw new Error(`${path} ${kindOf(path) === 'missing' ? 'does not exist' : 'is not a folder'}.`);
  }

  const pattern = withHome(text);
  // A slash inside braces belongs to its step.
  const steps = pattern.split(/\/(?![^{]*\})/).filter(Boolean);
  const matches = [...new Set(expand(isAbsolute(pattern) ? '/' : base, steps))];
  if (matches.length === 0) throw new Error(`no folder matches ${quoted(text)} from ${base}.`);
  return matches.sort(new Intl.Collator('en', { numeric: true }).compare).map((match) => {
    return { ...folderAt(match), defaultId: isInside(match, base) ? relative(base, match) : match };
  });
}
