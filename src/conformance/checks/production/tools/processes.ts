// Tells the service's own process from the shell, npm or Maven that started it.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { processTable } from '../../../../support/process-table';
import type { Candidate } from '../../../stage/candidate';

const HAS_PROC = existsSync('/proc/self/stat');
/** The unit of the times in /proc is a hundredth of a second on every Linux. */
const TICK_MS = 10;
const LISTENING = '0A';

/** A process may end while it is being read. */
function orElse<T>(read: () => T, otherwise: T): T {
  try {
    return read();
  } catch {
    return otherwise;
  }
}

function outputOf(program: string, ...args: string[]): string {
  return orElse(() => spawnSync(program, args, { encoding: 'utf8' }).stdout.trim(), '');
}

/** The fields of /proc/PID/stat, from the third on. */
function statOf(pid: number): string[] {
  const stat = orElse(() => readFileSync(`/proc/${pid}/stat`, 'utf8'), '');
  return stat.slice(stat.lastIndexOf(')') + 2).split(' ');
}

function listensOn(pid: number, port: number): boolean {
  if (!HAS_PROC) return outputOf('lsof', '-t', '-a', `-p${pid}`, `-iTCP:${port}`, '-sTCP:LISTEN') !== '';
  const sockets = ['tcp', 'tcp6']
    .flatMap((table) => orElse(() => readFileSync(`/proc/${pid}/net/${table}`, 'utf8').split('\n'), []))
    .map((row) => row.trim().split(/\s+/))
    .filter(([, local = '', , state]) => state === LISTENING && parseInt(local.slice(-4), 16) === port)
    .map((row) => `socket:[${row[9] ?? ''}]`);
  return orElse(() => readdirSync(`/proc/${pid}/fd`), []).some((fd) =>
    sockets.includes(orElse(() => readlinkSync(`/proc/${pid}/fd/${fd}`), '')),
  );
}

/** The process that listens on the port or, where several workers do, the one that leads them. */
export function mainProcess(candidate: Candidate): number | undefined {
  const pids = candidate.pids();
  const parents = new Map(processTable().map(({ pid, parent }) => [pid, parent]));
  const parentOf = (pid: number): number => parents.get(pid) ?? 0;
  const listeners = pids.filter((pid) => listensOn(pid, Number(new URL(candidate.url).port)));
  const [first, second] = listeners.filter((pid) => !listeners.includes(parentOf(pid)));
  if (first === undefined || second === undefined) return first;
  return pids.includes(parentOf(first)) ? parentOf(first) : first;
}

/** The process and all that it has started. */
export function familyOf(main: number): number[] {
  const [family, table] = [new Set([main]), processTable()];
  for (const member of family) for (const { pid, parent } of table) if (parent === member) family.add(pid);
  return [...family];
}

/** The CPU time that a process has used so far, with that of its children that have ended. */
export function cpuMs(pid: number): number {
  const sum = (parts: string[], base: number): number =>
    parts.reduce((all, one) => all * base + Number(one), 0);
  if (HAS_PROC) return TICK_MS * sum(statOf(pid).slice(11, 15), 1);
  return 1000 * sum(outputOf('ps', '-o', 'time=', '-p', String(pid)).split(':'), 60);
}

export function workingFolder(pid: number): string | undefined {
  if (HAS_PROC) return orElse(() => readlinkSync(`/proc/${pid}/cwd`), undefined);
  return /^n(.+)$/m.exec(outputOf('lsof', '-a', `-p${pid}`, '-dcwd', '-Fn'))?.[1];
}
