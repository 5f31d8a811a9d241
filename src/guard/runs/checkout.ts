import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { SUBMODULE, type Entry } from '../changes/changed-files';
import { git } from '../git';
import { CannotTell } from '../report';

/** Files to take out of a commit, and files to put in. */
export interface Overlay {
  remove: Entry[];
  add: Entry[];
}

/**
 * Makes `dir` a repository of its own that borrows the objects of `source`. Unlike `git worktree`, this
 * writes nothing into `source` and runs none of its hooks, so even a crash leaves no trace there.
 */
export function checkOut(source: string, commit: string, dir: string, overlay?: Overlay): void {
  const [format = '', objects = '', gitDir = ''] = git(source, [
    'rev-parse',
    '--show-object-format',
    '--git-path',
    'objects',
    '--absolute-git-dir',
  ]).split('\n');
  mkdirSync(dir, { recursive: true });
  git(dir, ['init', '--quiet', '--template=', `--object-format=${format}`]);
  writeFileSync(join(dir, '.git/objects/info/alternates'), `${resolve(source, objects)}\n`);
  writeFileSync(join(dir, '.git/HEAD'), `${commit}\n`);
  // Builds often take their version from a tag.
  const tags = git(source, ['for-each-ref', '--format=%(objectname) %(refname)', 'refs/tags']);
  if (tags) writeFileSync(join(dir, '.git/packed-refs'), `${tags}\n`);

  // The source's configuration writes the files, so that its filters (LFS) apply.
  const env = { GIT_DIR: gitDir, GIT_WORK_TREE: dir, GIT_INDEX_FILE: join(dir, '.git/index') };
  const switchedOff = ['splitIndex', 'sparseCheckout', 'fsmonitor'].flatMap((key) => [
    '-c',
    `core.${key}=false`,
  ]);
  const inCheckout = (args: string[], input?: string): string =>
    git(dir, [...switchedOff, '-c', 'core.hooksPath=/dev/null', ...args], { env, input });

  inCheckout(['read-tree', commit]);
  if (overlay) {
    const line = ({ mode, id, path }: Entry): string => `${mode} ${id}\t${path}\0`;
    const lines = [...overlay.remove.map((entry) => line({ ...entry, mode: '0' })), ...overlay.add.map(line)];
    inCheckout(['update-index', '-z', '--index-info'], lines.join(''));
  }
  inCheckout(['-c', 'checkout.workers=0', 'checkout-index', '--all', '--force', '--index']);

  if (!existsSync(join(dir, '.gitmodules'))) return;
  for (const entry of inCheckout(['ls-files', '--stage', '-z']).split('\0')) {
    const [, mode, id = '', path = ''] = /^(\d+) (\w+) \d\t(.*)$/s.exec(entry) ?? [];
    if (mode !== SUBMODULE || !existsSync(join(source, path, '.git'))) continue;
    try {
      checkOut(join(source, path), id, join(dir, path));
    } catch {
      throw new CannotTell(`The submodule ${path} lacks the commit ${id}. Fetch its history.`);
    }
  }
}
