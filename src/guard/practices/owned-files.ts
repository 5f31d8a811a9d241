import { askGit } from '../git';
import { matcher } from '../globs';
import { harnessOf } from '../harness/harness';
import { FIXTURE_FOLDER } from '../harness/mentions';
import { testSupport } from '../harness/test-support';
import { filesIn } from '../repository';
import type { WorkflowSettings } from './workflow';

/** A folder of fixtures is owned whole, with the files that it will gain. */
function folderOrFile(path: string): string {
  const parts = path.split('/');
  const depth = parts.slice(0, -1).findIndex((name) => FIXTURE_FOLDER.test(name));
  return depth < 0 ? path : `${parts.slice(0, depth + 1).join('/')}/`;
}

/** The committed files outside `tests` that the gate counts as expectations. */
export function ownedFiles(root: string, { tests, run }: WorkflowSettings): string[] {
  const head = askGit(root, ['rev-parse', '--verify', '--quiet', 'HEAD']);
  if (!head) return [];
  const files = filesIn(root, head);
  const isTest = matcher(tests, { root, prefix: '' });
  const harness = harnessOf({ root, prefix: '' }, files, run);
  const others = [...files].flatMap(([path, id]) => (isTest(path) ? [] : { before: { path, id, mode: '' } }));
  const support = testSupport(
    { root, mergeBase: head, head },
    others,
    [...files.keys()].filter(isTest),
    harness,
  );
  const paths = [...harness.configuration, ...harness.scripts, ...support].filter(
    (path) => !/^\.(github|ci)\/|\n/.test(path),
  );
  return [...new Set(paths.map(folderOrFile))];
}
