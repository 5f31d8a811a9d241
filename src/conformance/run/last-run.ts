import { join } from 'node:path';
import { kindOf, readText } from '../../support/files';
import { fieldsOf, parseJson } from '../json';
import type { RunResult } from '../run-result';

/** What `--failed` repeats: the checks that did not pass, with the seed, the level and the candidate that they had. */
export function readLastRun(
  dir: string,
): Pick<RunResult, 'seed' | 'level' | 'edition' | 'invocation'> & { only: string[] } {
  const file = join(dir, 'result.json');
  if (kindOf(file) === 'missing') {
    throw new Error(
      `--failed needs an earlier run, and there is no ${file}. Give the same --out as that run.`,
    );
  }
  const last = fieldsOf(parseJson(readText(file, 256)));
  if (!Array.isArray(last.checks) || typeof last.seed !== 'number')
    throw new Error(`${file} is not the result of a run.`);
  const { seed, level, edition = 1, invocation, checks } = last as unknown as RunResult;
  const unpassed = checks.filter(({ status }) => status !== 'passed');
  if (unpassed.length === 0)
    throw new Error(`Nothing failed in the last run (${file}), so there is nothing to repeat.`);
  return { seed, level, edition, invocation, only: unpassed.map(({ id }) => id) };
}
