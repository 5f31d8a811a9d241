import { spawn } from 'node:child_process';
import { nowMs, pause, waitFor } from './clock';
import { healthOf } from './http';
import { Log } from './log';
import { ProcessTree } from './process-tree';

export interface Command {
  /** Run by the shell. */
  cmd: string;
  cwd?: string;
  /** A program and its arguments, put before the shell. It is told the folder that the service writes to. */
  wrapper?: readonly string[] | ((paths: { dataDir: string }) => readonly string[]);
}

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

const STOP_GRACE_MS = 1000;
const HEALTH_EVERY_MS = 40;

/** The service under test: a process that the suite started, or an address where someone else did. */
export class Candidate {
  readonly log = new Log();
  /** How the command ended, once it has. */
  exit?: Exit;
  private tree?: ProcessTree;
  private spawnError?: Error;
  private closePipes?: () => void;

  constructor(readonly url: string) {}

  static spawn(url: string, command: Command, env: NodeJS.ProcessEnv, dataDir: string): Candidate {
    const candidate = new Candidate(url);
    const { cmd, cwd, wrapper = [] } = command;
    const before = typeof wrapper === 'function' ? wrapper({ dataDir }) : wrapper;
    const [program, ...args] = [...before, '/bin/sh', '-c', cmd];
    const child = spawn(program, args, { cwd, env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
    const pipes = [child.stdout, child.stderr];
    for (const pipe of pipes) pipe.setEncoding('utf8').on('data', (text: string) => candidate.log.add(text));
    candidate.closePipes = () => pipes.forEach((pipe) => pipe.destroy());
    child.on('error', (error) => (candidate.spawnError = error));
    child.on('exit', (code, signal) => (candidate.exit = { code, signal }));
    if (child.pid !== undefined) candidate.tree = new ProcessTree(child.pid);
    return candidate;
  }

  /** How it died, if it has. A command that exits with 0 may have left the service running behind it. */
  death(): string | undefined {
    if (!this.exit || (this.exit.code === 0 && this.pids().length > 0)) return undefined;
    const { code, signal } = this.exit;
    return signal ? `it was ended by ${signal}` : `it exited with code ${code ?? 0}`;
  }

  /** Waits for `/health` (LAUNCH-2). Gives the reason if it never answers 200. */
  async whyNotHealthy(timeoutMs: number, signal?: AbortSignal): Promise<string | undefined> {
    const deadlineMs = nowMs() + timeoutMs;
    for (let looks = 0; ; looks += 1) {
      const status = await healthOf(this.url, 2000);
      if (this.spawnError) throw new Error(`Cannot start the command: ${this.spawnError.message}`);
      if (status === 200 || looks % 10 === 0) this.pids();
      if (status === 200) return undefined;
      const death = this.death();
      if (death) return `Before GET /health answered 200, ${death}.`;
      if (nowMs() > deadlineMs) {
        const last = status === undefined ? 'Nothing answered' : `The last answer was ${status}`;
        return `GET ${this.url}/health did not answer 200 within ${timeoutMs / 1000} s. ${last}.`;
      }
      await pause(HEALTH_EVERY_MS, signal);
    }
  }

  /** Every process that the command has started and that still runs, the shell included. */
  pids(): number[] {
    return this.tree?.members() ?? [];
  }

  /** Signals the processes given, or else the whole tree. */
  signal(signal: NodeJS.Signals, pids?: number[]): void {
    this.tree?.signal(signal, pids);
  }

  /** Whether the whole tree ends in time. */
  ends(timeoutMs: number): Promise<boolean> {
    const deadlineMs = nowMs() + timeoutMs;
    const isOver = (): boolean => !this.tree || (this.exit !== undefined && this.pids().length === 0);
    return waitFor(isOver, () => deadlineMs);
  }

  async stop(): Promise<void> {
    this.signal('SIGTERM');
    // A process may fork between being listed and being killed.
    for (let tries = 0; tries < 5 && !(await this.ends(STOP_GRACE_MS)); tries += 1) this.signal('SIGKILL');
    this.tree?.forget();
    // What it printed last may still be on its way.
    await pause(10);
    this.closePipes?.();
  }
}
