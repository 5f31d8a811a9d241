import { spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { isInside, kindOf } from '../../support/files';

/** What a run sees of the disk. The rest is readable and cannot be written. The deepest path decides. */
export interface View {
  readable: string[];
  /** Outranks `readable` for one and the same path. */
  hidden: string[];
  /** Readable by the evaluator's own wish, which outranks `hidden`. */
  shared: string[];
  /** Writable folders, each shown at a path that may not be its own. Nothing of what is really there shows. */
  writable: { folder: string; at: string }[];
}

interface Mount {
  at: string;
  access: 'readable' | 'hidden' | 'writable';
  from: string;
}

// Without its capabilities, not even root can lift a mount. The network stays: the sandbox is on loopback.
// prettier-ignore
const BUBBLEWRAP = [
  '--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc',
  '--unshare-pid', '--unshare-ipc', '--unshare-uts', '--cap-drop', 'ALL',
];

function argumentsOf({ at, access, from }: Mount): string[] {
  if (access !== 'hidden') return [access === 'writable' ? '--bind' : '--ro-bind', from, at];
  return kindOf(at) === 'folder' ? ['--tmpfs', at] : ['--ro-bind', '/dev/null', at];
}

/** The arguments that make bubblewrap run a command with this view, in the folder that it is started in. */
export function bubblewrapArguments({ readable, hidden, shared, writable }: View, cwd: string): string[] {
  const existing = (paths: string[], access: Mount['access']): Mount[] =>
    paths
      .filter((path) => kindOf(path) !== 'missing')
      .flatMap((path) => {
        const from = realpathSync(path);
        // A version manager reaches its tools through a link, which is hidden with the home folder.
        return [from, ...(access === 'readable' ? [resolve(path)] : [])].map((at) => ({ at, access, from }));
      });
  const wanted = [
    ...existing(readable, 'readable'),
    ...existing(hidden, 'hidden'),
    ...existing(shared, 'readable'),
    ...writable.map(({ folder, at }): Mount => ({ at, access: 'writable', from: folder })),
  ];
  // A folder that is shown under a link's name must hide there what it hides under its own.
  for (const link of wanted.filter(({ at, from, access }) => access === 'readable' && at !== from)) {
    const inner = existing(hidden, 'hidden').filter(
      ({ at }) => isInside(at, link.from) && !shared.includes(link.at),
    );
    wanted.push(...inner.map((mount) => ({ ...mount, at: join(link.at, relative(link.from, mount.at)) })));
  }
  const byPath = new Map(wanted.map((mount) => [mount.at, mount]));
  byPath.delete('/');

  const mounts: Mount[] = [];
  for (const mount of [...byPath.values()].sort((a, b) => a.at.length - b.at.length)) {
    const around = mounts.findLast(({ at }) => isInside(mount.at, at));
    const showsDisk = (around?.access ?? 'readable') === 'readable';
    // A needless mount inside a hidden folder would give its name away.
    const isNeeded = mount.access === 'writable' || showsDisk === (mount.access === 'hidden');
    const isBehindLink = !around && mount.access === 'hidden' && mount.at !== mount.from;
    if (isNeeded && !isBehindLink && around?.at !== cwd) mounts.push(mount);
  }
  return [...BUBBLEWRAP, ...mounts.flatMap(argumentsOf), '--'];
}

/** Where bubblewrap is, found on the evaluator's PATH, since a run may set its own. Throws if it cannot work here. */
export function findBubblewrap(): string {
  const otherwise = 'Or use --no-isolate, which lets each run read and write all that you can.';
  const program = spawnSync('/bin/sh', ['-c', 'command -v bwrap'], { encoding: 'utf8' }).stdout.trim();
  if (!program)
    throw new Error(`Isolating runs needs bubblewrap. On Debian: apt-get install bubblewrap. ${otherwise}`);
  const { status, stderr } = spawnSync(program, [...BUBBLEWRAP, '/bin/sh', '-c', ':'], { encoding: 'utf8' });
  if (status !== 0)
    throw new Error(`Runs cannot be isolated here, since bubblewrap fails: ${stderr.trim()}\n${otherwise}`);
  return program;
}
