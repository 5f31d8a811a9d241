import { randomUUID } from 'node:crypto';
import { mkdirSync, mkdtempSync } from 'node:fs';
import { homedir, tmpdir, userInfo } from 'node:os';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import type { Launch } from '../experiment/experiment';
import { PACKAGE_ROOT } from '../files';
import { inheritedEnvironment } from './environment';
import { bubblewrapArguments, type View } from './isolation';
import { MARK_VARIABLE } from './strays';

/** Where one run's commands are started, and what they are given. */
export interface Cell {
  cwd: string;
  env: NodeJS.ProcessEnv;
  mark: string;
  /** The suite's own temporary files go here, so that they go with the cell even if it is killed. */
  suiteTemp: string;
  isolation?: { bubblewrap: string; view: View };
}

/** Under `--isolate`: the program, and the experiment's own paths that no run may see. */
export interface Walls {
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

export function openCell(launch: Launch, scratchRoot: string, walls?: Walls): Cell {
  const scratch = mkdtempSync(join(scratchRoot, 'run-'));
  const [home, temp] = [join(scratch, 'home'), join(scratch, 'tmp')];
  for (const folder of [home, temp]) mkdirSync(folder);
  const mark = randomUUID();
  const own = { TMPDIR: temp, ...(walls && { HOME: home }) };
  return {
    cwd: launch.dir,
    env: { ...inheritedEnvironment(process.env), ...own, ...launch.env, [MARK_VARIABLE]: mark },
    mark,
    suiteTemp: scratchRoot,
    isolation: walls && { bubblewrap: walls.bubblewrap, view: viewOf(launch, scratch, walls.secrets) },
  };
}

/** What goes before the shell. */
export function wrapperOf({ isolation }: Cell, alsoWritable: string[] = []): string[] {
  if (!isolation) return [];
  const view = { ...isolation.view, writable: [...isolation.view.writable, ...alsoWritable] };
  return [isolation.bubblewrap, ...bubblewrapArguments(view)];
}
