// A script that tests every workspace no longer tests a package that has left the list.
import { posix } from 'node:path';
import { fieldsOf } from '../../support/values';
import { matcher } from '../globs';
import { yamlOf } from '../yaml';
import { jsonOf } from './tasks';

export const LISTS_WORKSPACES = /(^|\/)(package\.json|pnpm-workspace\.yaml)$/;

function isMember(path: string, text: string): (test: string) => boolean {
  const list = path.endsWith('.json') ? jsonOf(text).workspaces : yamlOf(text)?.[0];
  const globs = [fieldsOf(list).packages ?? list].flat().filter((glob) => typeof glob === 'string');
  return matcher(globs, { root: '/', prefix: posix.dirname(path) });
}

/** `tests` are the old tests that the change leaves in their place. */
export function workspaceEffects(path: string, old: string, now: string, tests: string[]): string[] {
  if (!LISTS_WORKSPACES.test(path)) return [];
  const [was, is] = [isMember(path, old), isMember(path, now)];
  const left = tests.find((test) => was(test) && !is(test));
  return left ? [`${left} is no longer in a workspace, which changes which tests run.`] : [];
}
