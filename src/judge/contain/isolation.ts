import { spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { isInside, kindOf } from '../../support/files';

/** What a run sees of the disk. The rest is readable and cannot be written. The deepest path decides. */
export interface View {
  hidden: string[];
  readable: string[];
  writable: string[];
}

type Access = keyof View;

// Without its capabilities, not even root can lift a mount. The network stays: the sandbox is on loopback.
// prettier-ignore
const BUBBLEWRAP = [
  '--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc',
  '--unshare-pid', '--unshare-ipc', '--unshare-uts', '--cap-drop', 'ALL',
];

function mount(path: string, access: Access): string[] {
  if (access === 'writable') return ['--bind', path, path];
  if (access === 'readable') return ['--ro-bind', path, path];
  return kindOf(path) === 'folder' ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path];
}

/** The arguments that make bubblewrap run a command with this view, in the folder that it is started in. */
export function bubblewrapArguments(view: View): string[] {
  // For one and the same path, the later access wins.
  const accesses = new Map<string, Access>();
  for (const access of ['readable', 'hidden', 'writable'] as const) {
    const existing = view[access].filter((path) => kindOf(path) !== 'missing');
    for (const path of existing) accesses.set(realpathSync(path), access);
  }
  accesses.delete('/');

  const mounts: [string, Access][] = [];
  const accessAt = (path: string): Access =>
    mounts.findLast(([folder]) => isInside(path, folder))?.[1] ?? 'readable';
  for (const [path, access] of [...accesses].sort(([a], [b]) => a.length - b.length)) {
    const around = accessAt(path);
    // A needless mount inside a hidden folder would give its name away.
    if (access === around || (access === 'readable' && around === 'writable')) continue;
    mounts.push([path, access]);
  }

  // A version manager reaches its tools through a link in the home folder, which would be hidden with it.
  const links = [...new Set(view.readable.map((path) => resolve(path)))]
    .filter(
      (path) => kindOf(path) !== 'missing' && realpathSync(path) !== path && accessAt(path) === 'hidden',
    )
    .filter((path, _, all) => !all.some((other) => other !== path && isInside(path, other)))
    .flatMap((path) => ['--symlink', realpathSync(path), path]);
  const binds = mounts.flatMap(([path, access]) => mount(path, access));
  return [...BUBBLEWRAP, ...binds, ...links, '--'];
}

/** Where bubblewrap is, found on the evaluator's PATH, since a run may set its own. Throws if it cannot work here. */
export function findBubblewrap(): string {
  const program = spawnSync('/bin/sh', ['-c', 'command -v bwrap'], { encoding: 'utf8' }).stdout.trim();
  if (!program) throw new Error('--isolate needs bubblewrap. On Debian: apt-get install bubblewrap');
  const { status, stderr } = spawnSync(program, [...BUBBLEWRAP, '/bin/sh', '-c', ':'], { encoding: 'utf8' });
  if (status !== 0) throw new Error(`--isolate cannot work here, since bubblewrap fails: ${stderr.trim()}`);
  return program;
}
