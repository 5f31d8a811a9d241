import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';

export interface ProcessEntry {
  pid: number;
  parent: number;
  group: number;
  /** Tells a process from a later one with the same id. */
  started: string;
}

function readEntry(pid: string): ProcessEntry[] {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const [state, parent, group, ...rest] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    if (state === 'Z') return [];
    return [{ pid: Number(pid), parent: Number(parent), group: Number(group), started: rest[16] ?? '' }];
  } catch {
    return [];
  }
}

export function processTable(): ProcessEntry[] {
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

/** The processes that were started with this variable set. Only Linux tells. */
export async function processesWith(variable: string): Promise<ProcessEntry[]> {
  const table = processTable();
  const environments = await Promise.all(
    table.map(({ pid }) => readFile(`/proc/${pid}/environ`).catch(() => undefined)),
  );
  return table.filter((_, index) => environments[index]?.includes(`${variable}=`));
}
