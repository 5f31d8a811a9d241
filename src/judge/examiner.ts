import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Cell, openCell, type Walls } from './contain/cell';
import { findBubblewrap } from './contain/isolation';
import { runSetup } from './contain/run-setup';
import type { RunSuite, SuiteJob } from './contain/suite-process';
import type { Experiment, Launch } from './experiment/experiment';
import { conflictPath } from './experiment/read-kit';
import { messageOf } from './files';
import { harnessError, type Judgement, setupFailed } from './judgement';
import { Lane } from './lane';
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

/** Sets runs up and puts them through the suite, each in a cell of its own. */
export class Examiner {
  private readonly walls?: Walls;
  private readonly scratch: string;
  private readonly cells = new Map<string, Cell>();
  // Builds and start-ups are what loads a machine; the rest of a run is mostly waiting.
  private readonly setups = new Lane(SETUP_PATIENCE_MS);
  private readonly starts = new Lane(START_PATIENCE_MS);

  constructor(
    private readonly experiment: Experiment,
    private readonly out: OutFolder,
    private readonly conditions: Conditions,
  ) {
    const { file, kit, runs } = experiment;
    const secrets = [file, out.dir, ...conditions.packs, ...runs.map(({ launch }) => launch.dir)];
    if (kit) secrets.push(kit.dir, conflictPath(kit.dir));
    if (conditions.isolate) this.walls = { bubblewrap: findBubblewrap(), secrets };
    this.scratch = realpathSync(mkdtempSync(join(tmpdir(), 'product-bff-judge-')));
  }

  /** An empty folder that lasts until `close`. */
  emptyFolder(): string {
    return mkdtempSync(join(this.scratch, 'empty-'));
  }

  private cellOf({ name, launch }: Subject): Cell {
    const cell = this.cells.get(name) ?? openCell(launch, this.scratch, this.walls);
    this.cells.set(name, cell);
    return cell;
  }

  /** Gives a judgement only if the setup failed. */
  setUp(subject: Subject): Promise<Judgement | undefined> {
    const { setup, setupTimeoutSeconds } = subject.launch;
    if (setup === undefined) return Promise.resolve(undefined);
    return this.guarded(this.setups, async () => {
      const { failure, log } = await runSetup(
        setup,
        this.cellOf(subject),
        setupTimeoutSeconds,
        this.conditions.signal,
      );
      const folder = this.out.reportsOf(subject.name);
      mkdirSync(folder, { recursive: true });
      rmSync(join(folder, SETUP_LOG), { force: true });
      writeFileSync(join(folder, SETUP_LOG), log, { flag: 'wx' });
      return failure === undefined ? undefined : setupFailed(failure);
    });
  }

  /** With `only`, it is a second look at those checks, which leaves the run's report as it is. */
  examine(subject: Subject, seed: number, only?: string[]): Promise<Judgement> {
    const { packs, slackMs, signal, runSuite } = this.conditions;
    const { level, kit } = this.experiment;
    return this.guarded(this.starts, (onStarted) => {
      const job: SuiteJob = {
        ...{ launch: subject.launch, cell: this.cellOf(subject), level, seed, only, packs, slackMs },
        conflict: kit?.conflict,
        reportsDir: only ? undefined : this.out.reportsOf(subject.name),
      };
      return runSuite(job, { signal, onStarted });
    });
  }

  /** A fault of ours costs one run its verdict, not the whole experiment its table. */
  private async guarded<T>(lane: Lane, work: (leave: () => void) => Promise<T>): Promise<T | Judgement> {
    try {
      return await lane.through((leave) => {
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
