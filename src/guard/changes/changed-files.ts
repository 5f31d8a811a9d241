import { git } from '../git';
import type { Repository } from '../repository';

export const SUBMODULE = '160000';

export interface Entry {
  path: string;
  mode: string;
  id: string;
}

/** Added without `before`, deleted without `after`, moved when their paths differ. */
export interface ChangedFile {
  before?: Entry;
  after?: Entry;
}

export interface Change {
  tests: ChangedFile[];
  code: ChangedFile[];
}

const RECORD = /:(\d+) (\d+) (\w+) (\w+) (?:R\d+\0([^\0]*)|[A-Z]\d*)\0([^\0]*)\0/gy;

export function changeOf({ root, mergeBase, head }: Repository, isTest: (path: string) => boolean): Change {
  const listing = git(root, [
    'diff-tree',
    '-r',
    '-z',
    '--raw',
    '-M',
    '--ignore-submodules=none',
    mergeBase,
    head,
  ]);
  const change: Change = { tests: [], code: [] };
  const sideOf = ({ path }: Entry): ChangedFile[] => (isTest(path) ? change.tests : change.code);
  const entry = (path = '', mode = '', id = ''): Entry | undefined =>
    Number(mode) === 0 ? undefined : { path, mode, id };

  for (const [, oldMode, newMode, oldId, newId, movedFrom, path] of listing.matchAll(RECORD)) {
    const before = entry(movedFrom ?? path, oldMode, oldId);
    const after = entry(path, newMode, newId);
    if (before && after && sideOf(before) === sideOf(after)) {
      sideOf(before).push({ before, after });
      continue;
    }
    // A file that moved out of the tests is a deleted test, and new code.
    if (before) sideOf(before).push({ before });
    if (after) sideOf(after).push({ after });
  }
  return change;
}
