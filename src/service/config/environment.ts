import { statSync } from 'node:fs';
import { parse } from 'dotenv';
import { readTextFile } from './text-file';

export type Environment = Record<string, string | undefined>;

/** dotenv would cut `KEY=abc#def` to `abc`. As in a shell, only a `#` after a space starts a comment. */
const BARE_VALUE_WITH_HASH = /^([ \t]*(?:export[ \t]+)?\w+[ \t]*=)([^\s'"`]*#[^\s']*)/gm;

export function parseEnvFile(text: string): Environment {
  return parse(text.replace(BARE_VALUE_WITH_HASH, "$1'$2'"));
}

/** The process's variables, over those of `.env` in the working directory. */
export function loadEnvironment(): Environment {
  if (statSync('.env', { throwIfNoEntry: false })?.isFile() !== true) return process.env;
  try {
    return { ...parseEnvFile(readTextFile('.env')), ...process.env };
  } catch (error) {
    throw new Error(`Cannot read .env: ${(error as Error).message}.`);
  }
}
