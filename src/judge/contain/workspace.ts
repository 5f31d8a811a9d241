import { mkdirSync, mkdtempSync } from 'node:fs';
import { homedir, tmpdir, userInfo } from 'node:os';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import type { Launch } from '../experiment/experiment';
import { PACKAGE_ROOT } from '../../kit/files';
import { inheritedEnvironment } from './environment';
import { bubblewrapArguments, type View } from './isolation';

/** Where one run's commands are started, and what they are given. */
export interface Workspace {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** The suite's own temporary files go here, so that they go with the workspace even if it is killed. */
  suiteTemp: string;
  isolation?: { bubblewrap: string; view: View };
}

/** Under `--isolate`: the program, and the experiment's own paths that no run may see. */
export interface Isolation {
  bubblewrap: string;
  secrets: string[];
}

function homes(): string[] {
  try {
    return [homedir(), userInfo().homedir];
  } catch {
    // A container's user may have no entry in /etc/passwd.
    return [homedir()];
  }
}

function viewOf({ dir, share }: Launch, scratch: string, secrets: string[]): View {
  const onPath = (process.env.PATH ?? '').split(delimiter).filter((path) => isAbsolute(path));
  const nodeModules = join(dirname(process.execPath), '../lib/node_modules');
  // The control needs this package, and the packages beside it when it is installed as a dependency.
  const ours = [PACKAGE_ROOT, ...(require.resolve.paths('yaml') ?? [])];
  return {
    hidden: [
      ...homes(),
      tmpdir(),
      '/tmp',
      '/var/tmp',
      '/run/user',
      join(PACKAGE_ROOT, '.env'),
      ...secrets.filter((path) => path !== PACKAGE_ROOT),
    ],
    readable: [...onPath, process.execPath, nodeModules, ...ours, ...share],
    writable: [dir, scratch],
  };
}

export function openWorkspace(launch: Launch, scratchRoot: string, isolation?: Isolation): Workspace {
  const scratch = mkdtempSync(join(scratchRoot, 'run-'));
  const [home, temp] = [join(scratch, 'home'), join(scratch, 'tmp')];
  for (const folder of [home, temp]) mkdirSync(folder);
  const own = { TMPDIR: temp, ...(isolation && { HOME: home }) };
  return {
    cwd: launch.dir,
    env: { ...inheritedEnvironment(process.env), ...own, ...launch.env },
    suiteTemp: scratchRoot,
    isolation: isolation && {
      bubblewrap: isolation.bubblewrap,
      view: viewOf(launch, scratch, isolation.secrets),
    },
  };
}

/** What goes before the shell. */
export function wrapperOf({ isolation }: Workspace, alsoWritable: string[] = []): string[] {
  if (!isolation) return [];
  const view = { ...isolation.view, writable: [...isolation.view.writable, ...alsoWritable] };
  return [isolation.bubblewrap, ...bubblewrapArguments(view)];
}
