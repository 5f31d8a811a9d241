import { statSync } from 'node:fs';
import { SETTINGS, type Setting } from './settings';
import { readTextFile } from './text-file';

export type Environment = Record<string, string | undefined>;

// dotenv cuts a value at `#`, turns the `\n` of "C:\new" into a line break, and skips a line that it cannot read.
// EXACT-6 allows none of that. Here nothing is an escape, and a line that could mean two things is refused.
const ENTRY = new RegExp(
  String.raw`^[^\S\n]*(?:export[^\S\n]+)?(?<name>[\w.$-]+)[^\S\n]*(?<equals>=|:(?=\s))?` +
    // A quoted value may span lines. As in a shell, only a `#` after a space starts a comment.
    String.raw`(?:[^\S\n]*(?<quote>["'\x60])(?<quoted>(?:(?!\k<quote>)[^])*)\k<quote>[^\S\n]*(?:#.*)?` +
    String.raw`|(?<bare>.*?)(?<comment>[^\S\n]#.*)?)$`,
  'gm',
);

const settingNamed = (name: string): Setting | undefined =>
  (SETTINGS as Record<string, Setting>)[name.replace(/_FILE$/, '')] ??
  (SETTINGS as Record<string, Setting>)[name];

/** Why a line that sets one of our settings cannot be taken as it stands. Other programs' lines are theirs. */
function doubtAbout({ name = '', equals, bare = '', comment = '' }: Environment): string | undefined {
  const setting = settingNamed(name);
  if (!equals) {
    const named = setting ? name : /\w+(?=\s*=)/.exec(bare)?.[0];
    return named && settingNamed(named) && `expected ${named}=VALUE`;
  }
  if (!setting) return undefined;
  if (/^\s*["'`“”‘’„«]/.test(bare))
    return `${name} needs the same plain quote at both ends, and none of those within`;
  if (setting.secret && /^.#\S/.test(comment))
    return `quote ${name}, since its " #" may or may not start a comment`;
  return undefined;
}

export function parseEnvFile(fileText: string): Environment {
  if (fileText.includes('\0')) throw new Error('expected UTF-8, or UTF-16 with a byte-order mark');
  const text = fileText.replace(/\r\n?/g, '\n');
  const env: Environment = {};
  const problems: string[] = [];
  for (const { groups = {}, index } of text.matchAll(ENTRY)) {
    const { name = '', equals, quoted, bare = '' } = groups as Environment;
    const value = quoted ?? bare.trim();
    const twice = settingNamed(name) && env[name] && value && env[name] !== value;
    const doubt = doubtAbout(groups) ?? (twice ? `${name} is set twice, to different values` : undefined);
    if (doubt) problems.push(`line ${text.slice(0, index).split('\n').length}: ${doubt}`);
    else if (equals && (value || !env[name])) env[name] = value;
    if (problems.length >= 20) break;
  }
  if (problems.length > 0) throw new Error(problems.join('; '));
  return env;
}

/** The process's variables, over those of `.env` in the working directory. An empty one hides nothing (EXACT-6). */
export function loadEnvironment(): Environment {
  if (statSync('.env', { throwIfNoEntry: false })?.isFile() !== true) return process.env;
  const given = Object.entries(process.env).filter(([, value]) => value?.trim());
  try {
    return { ...process.env, ...parseEnvFile(readTextFile('.env')), ...Object.fromEntries(given) };
  } catch (error) {
    throw new Error(`Cannot read .env: ${(error as Error).message}.`);
  }
}
