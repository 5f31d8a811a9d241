// Which programs name a file or its folder. No parser covers every language, so this goes by their text.
import { posix } from 'node:path';
import { escapeRegExp } from '../../support/escape';
import { askGit } from '../git';

const EXTENSIONS =
  'js jsx cjs mjs ts tsx cts mts vue svelte py go java kt groovy scala rb rs cs php c cc cpp h sh'.split(' ');
export const PROGRAM = new RegExp(`\\.(${EXTENSIONS.join('|')})$`);
export const FIXTURE_FOLDER =
  /^_*((test[-_]?)?(fixtures?|snapshots?)|test[-_]?(data|cases|resources|vectors|files)|goldens?|expected|expectations|cassettes|baselines)_*$/i;

const COMMENT = /^\s*(\/\/(?!go:embed)|#|\/?\*)/;
const IMPORT = /\b(require|import|from)\b/;
const USES_PATH = /readdir|listdir|glob|walk|join|resolve|path|URL|embed|\//i;
const LITERAL_FILE = /^["'`]?\)?\s*[,/+]\s*["'`]?[\w./-]+\.\w+(["'`\s]|$)/;

export interface Mention {
  /** The program, and its line. */
  reader: string;
  line: string;
}

const withoutExtension = (path: string): string => path.replace(/(\/(index|__init__))?\.\w+$/, '');

/** Its own folder, and any folder of fixtures above it. */
const foldersOf = (path: string): string[] =>
  path
    .split('/')
    .slice(0, -1)
    .filter((name, depth, all) => depth === all.length - 1 || FIXTURE_FOLDER.test(name));

/** The lines of programs in this commit that hold one of these words. */
export function linesWith(root: string, commit: string, words: string[]): Mention[] {
  if (words.length === 0) return [];
  const options = '-I -F -z --no-color --no-line-number --no-column -f -'.split(' ');
  const args = ['grep', ...options, commit, '--', ...EXTENSIONS.map((name) => `*.${name}`)];
  const found = askGit(root, args, { input: `${[...new Set(words)].join('\n')}\n` }) ?? '';
  return [...found.matchAll(/^\w+:([^\0\n]*)\0(.{0,1000})/gm)].flatMap(([, reader = '', line = '']) =>
    COMMENT.test(line) ? [] : { reader, line },
  );
}

/** The lines that may name one of these files. */
export function linesAbout(root: string, commit: string, paths: string[]): Mention[] {
  const words = paths.flatMap((path) => [posix.basename(withoutExtension(path)), ...foldersOf(path)]);
  return linesWith(root, commit, words.filter(Boolean));
}

/** Whether a line names this file, imports it, or names its folder and leaves the file open. */
export function mentionTest(path: string): (mention: Mention) => boolean {
  const module = withoutExtension(path);
  const stem = posix.basename(module);
  const byName = new RegExp(
    `((?:[\\w.-]+/)*)(?<![\\w.-])${escapeRegExp(posix.basename(path))}(?![\\w-])`,
    'g',
  );
  const asPython = new RegExp(`^\\s*(from|import|pytest_plugins)\\b.*\\b${escapeRegExp(stem)}\\b`);
  const folders = PROGRAM.test(path) ? [] : foldersOf(path);
  const byFolder = folders.map((name) => ({
    name,
    pattern: new RegExp(`(?<=["'\`/]|embed )${escapeRegExp(name)}(?=["'\`/]|$)(?=(.*))`, 'g'),
  }));

  const namesFile = ({ reader, line }: Mention): boolean => {
    const fits = ([, folder = '']: string[]): boolean => {
      const tail = folder.replace(/^(.*\/)?\.\.?\//, '');
      return (
        `/${posix.dirname(path)}/`.endsWith(`/${tail}`) || line.includes(`$${tail}`) || line.includes(path)
      );
    };
    const imported = [...line.matchAll(/["'`](\.{1,2}\/[^"'`]*)["'`]/g)].map(([, name = '']) =>
      posix.join(posix.dirname(reader), name),
    );
    const isImported =
      IMPORT.test(line) &&
      imported.some(
        (name) => name === module || (PROGRAM.test(path) && name.replace(PROGRAM, '') === module),
      );
    return (
      [...line.matchAll(byName)].some(fits) || isImported || (path.endsWith('.py') && asPython.test(line))
    );
  };
  const namesFolder = (line: string): boolean =>
    byFolder.some(
      ({ name, pattern }) =>
        (FIXTURE_FOLDER.test(name) || USES_PATH.test(line)) &&
        [...line.matchAll(pattern)].some(
          ([, rest = '']) => !LITERAL_FILE.test(rest) && !(IMPORT.test(line) && !/[$*+]/.test(rest)),
        ),
    );
  return (mention) =>
    mention.reader !== path &&
    ((mention.line.includes(stem) && namesFile(mention)) || namesFolder(mention.line));
}
