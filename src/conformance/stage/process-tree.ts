import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';

interface Entry {
  pid: number;
  parent: number;
  group: number;
  /** Tells a process from a later one with the same id. */
  started: string;
}

const live = new Set<ProcessTree>();

function readEntry(pid: string): Entry[] {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const [state, parent, group, ...rest] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    if (state === 'Z') return [];
    return [{ pid: Number(pid), parent: Number(parent), group: Number(group), started: rest[16] ?? '' }];
  } catch {
    return [];
  }
}

function processTable(): Entry[] {
  if (existsSync('/proc/self/stat')) {
    return readdirSync('/proc')
      .filter((name) => /^\d+$/.test(name))
      .flatMap(readEntry);
  }
  const { output } = spawnSync('ps', ['-A', '-o', 'pid=,ppid=,pgid=,lstart='], { encoding: 'utf8' });
  const rows = ((output as (string | null)[] | null)?.[1] ?? '').matchAll(/^ *(\d+) +(\d+) +(\d+) +(.*)$/gm);
  return [...rows].map(([, pid, parent, group, started = '']) => {
    return { pid: Number(pid), parent: Number(parent), group: Number(group), started };
  });
}

function killAll(): void {
  for (const tree of live) tree.signal('SIGKILL');
}

/** A process that leads its own group, and all that it starts, even in other groups or sessions. */
export class ProcessTree {
  private readonly known = new Map<number, string>();
  private groupIsOurs = true;

  constructor(private readonly leader: number) {
    if (live.size === 0) process.on('exit', killAll);
    live.add(this);
  }

  /** Parents come first. Members are remembered, since one whose parent has gone cannot be traced again. */
  members(): number[] {
    const table = processTable();
    // Once the group is empty, its id may be given to a stranger.
    this.groupIsOurs &&= table.some(({ group }) => group === this.leader);
    const members = new Set(
      table.filter(
        ({ pid, group, started }) =>
          (this.groupIsOurs && group === this.leader) || this.known.get(pid) === started,
      ),
    );
    for (const member of members) {
      this.known.set(member.pid, member.started);
      for (const entry of table) if (entry.parent === member.pid) members.add(entry);
    }
    return [...members].map(({ pid }) => pid);
  }

  signal(signal: NodeJS.Signals, pids = this.members()): void {
    for (const pid of pids) {
      try {
        process.kill(pid, signal);
      } catch {
        // It has ended since it was listed.
      }
    }
  }

  forget(): void {
    live.delete(this);
    if (live.size === 0) process.off('exit', killAll);
  }
}
