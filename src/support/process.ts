import { type ChildProcess, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { processesWith, processTable } from './process-table';

/** A line for the shell, or a program and its arguments. */
export type Command = string | readonly string[];

export interface ProcessOptions {
  cwd?: string;
  /** The whole environment. By default, ours. */
  env?: NodeJS.ProcessEnv;
  /** A program and its arguments, put before the command. */
  wrapper?: readonly string[];
  /** Its standard input. */
  input?: string;
  onOutput?: (text: string, stream: 'stdout' | 'stderr') => void;
}

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

const MARK_PREFIX = 'PRODUCT_BFF_TREE_';
const LOG_CHARS = 64 * 1024;
const live = new Set<ProcessTree>();

function killAll(): void {
  for (const tree of live) tree.signal('SIGKILL');
}

/** A command and all that it starts, even in other groups or sessions. None of it outlives this process. */
export class ProcessTree {
  /** How the command itself ended, once it has. */
  exit?: Exit;
  /** Rejects if the command could not be started. */
  readonly exited: Promise<Exit>;
  private readonly child: ChildProcess;
  private readonly closed: Promise<unknown>;
  /** A variable that every descendant inherits. It finds a daemon, whose parent has gone. */
  private readonly mark = MARK_PREFIX + randomBytes(8).toString('hex');
  private readonly known = new Map<number, string>();
  private groupIsOurs = true;

  constructor(
    command: Command,
    { cwd, env = process.env, wrapper = [], input, onOutput }: ProcessOptions = {},
  ) {
    const words = typeof command === 'string' ? ['/bin/sh', '-c', command] : command;
    const [program = '', ...args] = [...wrapper, ...words];
    const outerMarks = Object.keys(process.env).filter((name) => name.startsWith(MARK_PREFIX));
    const marks = Object.fromEntries([...outerMarks, this.mark].map((name) => [name, '1']));
    const child = spawn(program, args, {
      cwd,
      env: { ...env, ...marks },
      detached: true,
      stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
    });
    this.child = child;
    // A command need not read its input.
    child.stdin?.on('error', () => undefined).end(input);
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream]?.setEncoding('utf8').on('data', (text: string) => onOutput?.(text, stream));
    }
    this.closed = new Promise((resolve) => child.on('close', resolve));
    this.exited = new Promise((resolve, reject) => {
      child.on('exit', (code, signal) => resolve((this.exit = { code, signal })));
      child.on('error', (error) => reject(new Error(`Cannot start the command: ${error.message}`)));
    });
    this.exited.catch(() => undefined);
    if (live.size === 0) process.on('exit', killAll);
    live.add(this);
  }

  /** Parents come first. Members are remembered, since one whose parent has gone cannot be traced again. */
  pids(): number[] {
    const table = processTable();
    // Once the group is empty, its id may be given to a stranger.
    this.groupIsOurs &&= table.some(({ group }) => group === this.child.pid);
    const members = new Set(
      table.filter(
        ({ pid, group, started }) =>
          (this.groupIsOurs && group === this.child.pid) || this.known.get(pid) === started,
      ),
    );
    for (const member of members) {
      this.known.set(member.pid, member.started);
      for (const entry of table) if (entry.parent === member.pid) members.add(entry);
    }
    return [...members].map(({ pid }) => pid);
  }

  signal(signal: NodeJS.Signals, pids = this.pids()): void {
    for (const pid of pids) {
      try {
        process.kill(pid, signal);
      } catch {
        // It has ended since it was listed.
      }
    }
  }

  /** Whether the whole tree ends in time. */
  async ends(timeoutMs: number): Promise<boolean> {
    const deadlineMs = performance.now() + timeoutMs;
    while (this.child.pid !== undefined && (!this.exit || this.pids().length > 0)) {
      if (performance.now() >= deadlineMs) return false;
      await sleep(10);
    }
    return true;
  }

  /** SIGTERM, then SIGKILL for whatever is left after the grace. Call it also when the command has ended. */
  async stop(graceMs = 1000): Promise<void> {
    this.signal('SIGTERM');
    await this.ends(graceMs);
    // A process may fork between being listed and being killed.
    for (let round = 0; round < 20; round += 1) {
      for (const { pid, started } of await processesWith(this.mark)) this.known.set(pid, started);
      if (await this.ends(0)) break;
      this.signal('SIGKILL');
      await this.ends(250);
    }
    live.delete(this);
    if (live.size === 0) process.off('exit', killAll);
    // What it printed last may still be on its way, but a process that got away would hold the pipes for ever.
    await Promise.race([this.closed, sleep(1000, undefined, { ref: false })]);
    this.child.stdout?.destroy();
    this.child.stderr?.destroy();
  }
}

export interface RunOptions extends ProcessOptions {
  timeoutMs: number;
  /** Stops the command, and then rejects with the signal's reason. */
  signal?: AbortSignal;
  graceMs?: number;
  maxOutputMiB?: number;
}

export interface RunResult extends Exit {
  timedOut: boolean;
  /** What went wrong, to follow a subject: "exited with code 3". Missing on success. */
  failure?: string;
  /** The end of what it printed, on both streams. */
  log: string;
}

/** Runs a command to its end or to a limit, and ends whatever it leaves behind. */
export async function runProcess(command: Command, options: RunOptions): Promise<RunResult> {
  const { timeoutMs, signal, graceMs, maxOutputMiB = Infinity } = options;
  signal?.throwIfAborted();
  let cutShort: (reason: string) => void;
  const limit = new Promise<string>((resolve) => (cutShort = resolve));
  let [log, printedChars] = ['', 0];
  const tree = new ProcessTree(command, {
    ...options,
    onOutput(text, stream) {
      log = (log + text).slice(-LOG_CHARS);
      printedChars += text.length;
      if (printedChars > maxOutputMiB * 2 ** 20) cutShort(`printed more than ${maxOutputMiB} MiB`);
      else options.onOutput?.(text, stream);
    },
  });
  const late = `did not end within ${timeoutMs / 1000} s`;
  const timer = setTimeout(() => cutShort(late), timeoutMs);
  const interrupt = (): void => cutShort('was interrupted');
  signal?.addEventListener('abort', interrupt);

  const failure = await Promise.race([limit, tree.exited.then(failureOf)]).finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener('abort', interrupt);
    return tree.stop(graceMs);
  });
  signal?.throwIfAborted();
  return { code: null, signal: null, ...tree.exit, timedOut: failure === late, failure, log };
}

export function failureOf({ code, signal }: Exit): string | undefined {
  if (signal) return `was ended by ${signal}`;
  return code === 0 ? undefined : `exited with code ${String(code)}`;
}
