import { execFileSync } from 'node:child_process';
import { messageOf } from '../support/values';
import { type Files, isScript } from './files';

export interface Commit {
  message: string;
  /** The files that it adds or changes. */
  files: Files;
}

const AUTHOR = 'product-bff <kit@product-bff.invalid>';
const FIRST_COMMIT_SECONDS = 1_750_000_000;

/** Turns the files of the current folder, and a history on standard input, into a repository. */
export const IMPORT_HISTORY =
  'git init --quiet --template= && git symbolic-ref HEAD refs/heads/main && git fast-import --quiet && git reset --quiet';

/** The commits as `git fast-import` reads them. The same commits always give the same hashes. */
export function historyOf(commits: Commit[]): Buffer {
  const data = (content: string | Buffer): (string | Buffer)[] => [
    `data ${Buffer.byteLength(content)}\n`,
    content,
    '\n',
  ];
  const parts = commits.flatMap(({ message, files }, index) => [
    `commit refs/heads/main\ncommitter ${AUTHOR} ${FIRST_COMMIT_SECONDS + index * 86_400} +0000\n`,
    ...data(`${message}\n`),
    ...Object.entries(files).flatMap(([path, content]) => [
      `M ${isScript(content) ? 755 : 644} inline ${path}\n`,
      ...data(content),
    ]),
  ]);
  return Buffer.concat(parts.map((part) => Buffer.from(part)));
}

/** Inside a git hook, inherited variables would aim git at the user's own repository. */
export const withoutGitVariables = (): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_')));

export function importHistory(dir: string, history: Buffer): void {
  try {
    execFileSync('/bin/sh', ['-c', IMPORT_HISTORY], {
      cwd: dir,
      input: history,
      env: withoutGitVariables(),
      stdio: 'pipe',
    });
  } catch (error) {
    throw new Error(`a repair task needs git. ${messageOf(error)}`, { cause: error });
  }
}
