import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Workspace, openWorkspace, type Isolation, wrapperOf } from './contain/workspace';
import { findBubblewrap } from './contain/isolation';
import { runProcess } from '../support/process';
import type { RunSuite, SuiteJob } from './contain/suite-process';
import type { Experiment, Launch } from './experiment/experiment';
import { conflictPath } from './experiment/read-kit';
import { messageOf } from '../support/values';
import { harnessError, type Judgement, setupFailed } from './judgement';
import { StartQueue } from './start-queue';
import type { OutFolder } from './out-folder';

export const SETUP_LOG = 'setup.log';
const SETUP_PATIENCE_MS = 60_000;
const START_PATIENCE_MS = 8000;

export interface Conditions {
  packs: string[];
  slackMs?: number;
  isolate: boolean;
  signal: AbortSignal;
  runSuite: RunSuite;
}

/** Something to put through the suite: a run, or the control. */
export interface Subject {
  name: string;
  launch: Launch;
}

/** Sets runs up and puts them through the suite, each in a workspace of its own. */
export class SuiteRunner {
  private readonly isolation?: Isolation;
  private readonly scratch: string;
  private readonly workspaces = new Map<string, Workspace>();
  // Builds and start-ups are what loads a machine; the rest of a run is mostly waiting.
  private readonly setups = new StartQueue(SETUP_PATIENCE_MS);
  private readonly starts = new StartQueue(START_PATIENCE_MS);

  constructor(
    private readonly experiment: Experiment,
    private readonly out: OutFolder,
    private readonly conditions: Conditions,
  ) {
    const { file, kit, runs } = experiment;
    const secrets = [file, out.dir, ...conditions.packs, ...runs.map(({ launch }) => launch.dir)];
    if (kit) secrets.push(kit.dir, conflictPath(kit.dir));
    if (conditions.isolate) this.isolation = { bubblewrap: findBubblewrap(), secrets };
    this.scratch = realpathSync(mkdtempSync(join(tmpdir(), 'product-bff-judge-')));
  }

  /** An empty folder that lasts until `close`. */
  emptyFolder(): string {
    return mkdtempSync(join(this.scratch, 'empty-'));
  }

  private workspaceOf({ name, launch }: Subject): Workspace {
    const workspace = this.workspaces.get(name) ?? openWorkspace(launch, this.scratch, this.isolation);
    this.workspaces.set(name, workspace);
    return workspace;
  }

  /** Gives a judgement only if the setup failed. */
  setUp(subject: Subject): Promise<Judgement | undefined> {
    const { setup, setupTimeoutSeconds } = subject.launch;
    if (setup === undefined) return Promise.resolve(undefined);
    return this.guarded(this.setups, async () => {
      const workspace = this.workspaceOf(subject);
      const { failure, log } = await runProcess(setup, {
        ...workspace,
        wrapper: wrapperOf(workspace),
        timeoutMs: setupTimeoutSeconds * 1000,
        maxOutputMiB: 64,
        signal: this.conditions.signal,
      });
      const folder = this.out.reportsOf(subject.name);
      mkdirSync(folder, { recursive: true });
      rmSync(join(folder, SETUP_LOG), { force: true });
      writeFileSync(join(folder, SETUP_LOG), log, { flag: 'wx' });
      return failure === undefined ? undefined : setupFailed(`The setup ${failure}.`);
    });
  }

  /** With `only`, it is a second look at those checks, which leaves the run's report as it is. */
  check(subject: Subject, seed: number, only?: string[]): Promise<Judgement> {
    const { packs, slackMs, signal, runSuite } = this.conditions;
    const { level, kit } = this.experiment;
    return this.guarded(this.starts, (onStarted) => {
      const job: SuiteJob = {
        ...{
          launch: subject.launch,
          workspace: this.workspaceOf(subject),
          level,
          seed,
          only,
          packs,
          slackMs,
        },
        conflict: kit?.conflict,
        reportsDir: only ? undefined : this.out.reportsOf(subject.name),
      };
      return runSuite(job, { signal, onStarted });
    });
  }

  /** A fault of ours costs one run its verdict, not the whole experiment its table. */
  private async guarded<T>(
    queue: StartQueue,
    work: (leave: () => void) => Promise<T>,
  ): Promise<T | Judgement> {
    try {
      return await queue.through((leave) => {
        this.conditions.signal.throwIfAborted();
        return work(leave);
      });
    } catch (error) {
      this.conditions.signal.throwIfAborted();
      return harnessError(messageOf(error));
    }
  }

  close(): void {
    try {
      rmSync(this.scratch, { recursive: true, force: true, maxRetries: 3 });
    } catch {
      // A run may leave what we cannot delete, such as Go's read-only module cache. That costs no verdict.
    }
  }
}
