import { execFileSync } from 'node:child_process';
import { CannotTell } from './report';

const MAX_OUTPUT_BYTES = 1024 ** 3;

/** Git sets these for its hooks. Inherited, they would aim a temporary checkout at the user's repository. */
const REPOSITORY_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR|OBJECT_DIRECTORY)$/;

export function environmentWithout(unwanted?: RegExp): NodeJS.ProcessEnv {
  const kept = ([name]: [string, unknown]): boolean =>
    !REPOSITORY_VARIABLES.test(name) && !unwanted?.test(name);
  return Object.fromEntries(Object.entries(process.env).filter(kept));
}

interface GitOptions {
  input?: string;
  env?: NodeJS.ProcessEnv;
}

function gitBytes(cwd: string, args: string[], { input, env }: GitOptions = {}): Buffer {
  try {
    return execFileSync('git', args, {
      cwd,
      input,
      env: { ...environmentWithout(), ...env },
      maxBuffer: MAX_OUTPUT_BYTES,
      stdio: 'pipe',
    });
  } catch (error) {
    const { code, stderr } = error as { code?: string; stderr?: Buffer };
    if (code === 'ENOENT') throw new CannotTell('The guard needs git, which is not on the PATH.');
    throw new CannotTell(`git could not go on: ${stderr?.toString().trim() ?? String(code)}`);
  }
}

export const git = (cwd: string, args: string[], options?: GitOptions): string =>
  gitBytes(cwd, args, options).toString().replace(/\n$/, '');

/** For questions that git answers with "no" by failing. */
export function askGit(cwd: string, args: string[], options?: GitOptions): string | undefined {
  try {
    return git(cwd, args, options);
  } catch {
    return undefined;
  }
}

/** The contents of many blobs, from one process. */
export function readBlobs(cwd: string, ids: string[]): Map<string, Buffer> {
  const blobs = new Map<string, Buffer>();
  if (ids.length === 0) return blobs;
  const output = gitBytes(cwd, ['cat-file', '--batch'], { input: `${ids.join('\n')}\n` });
  let at = 0;
  for (const id of ids) {
    const start = output.indexOf('\n', at) + 1;
    const size = Number(output.toString('ascii', at, start).split(' ')[2]);
    if (Number.isNaN(size)) throw new CannotTell(`The repository lacks the object ${id}. Try git fetch.`);
    blobs.set(id, output.subarray(start, start + size));
    at = start + size + 1;
  }
  return blobs;
}
