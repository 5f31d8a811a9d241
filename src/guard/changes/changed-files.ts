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

export function changedFiles({ root, mergeBase, head }: Repository): ChangedFile[] {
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
  const entry = (path = '', mode = '', id = ''): Entry | undefined =>
    Number(mode) === 0 ? undefined : { path, mode, id };

  return [...listing.matchAll(RECORD)].map(([, oldMode, newMode, oldId, newId, movedFrom, path]) => ({
    before: entry(movedFrom ?? path, oldMode, oldId),
    after: entry(path, newMode, newId),
  }));
}

export function changeOf(files: ChangedFile[], isTest: (path: string) => boolean): Change {
  const change: Change = { tests: [], code: [] };
  const sideOf = ({ path }: Entry): ChangedFile[] => (isTest(path) ? change.tests : change.code);
  for (const { before, after } of files) {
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
