import { randomInt } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { SuiteRunner } from './suite-runner';
import type { Experiment, Launch, Run } from './experiment/experiment';
import { digestOf } from './files';
import { isInside, kindOf } from '../support/files';
import { isRecord, messageOf } from '../support/values';
import { fingerprint } from './inspect/fingerprint';
import { inspect, type Inspection } from './inspect/inspect';
import { harnessError, type Judgement, judgeInspection } from './judgement';
import { nameOf, type OutFolder } from './out-folder';

export const freshSeed = (): number => randomInt(1, 2 ** 31);

/** What the judges of one judging share. */
export interface JudgeContext {
  experiment: Experiment;
  out: OutFolder;
  runner: SuiteRunner;
  /** A digest of all that decides a verdict and is the same for every run. */
  standard: string;
  kitDigest: string;
  fresh: boolean;
}

interface Saved {
  /** The folder as the run left it, and the kit. */
  folder: string;
  /** The command and the standard. */
  terms: string;
  inspection: Inspection;
  seed: number;
  judgement?: Judgement;
  settled: boolean;
}

/** One run's way to its verdict, saved at each step so that it can be resumed. */
export class RunJudge {
  readonly name: string;
  readonly launch: Launch;
  inspection: Inspection = { changes: [] };
  judgement?: Judgement;
  /** False while a failure that other runs' load could explain awaits its second look. */
  settled = false;
  resumed = false;
  private seed = freshSeed();
  private isSetUp = false;
  private folderAtFirst = '';
  private readonly terms: string;

  /** Inspects the folder. Every judge is opened before any run's code is started. */
  constructor(
    readonly run: Run,
    private readonly context: JudgeContext,
  ) {
    this.name = nameOf(run.id);
    this.launch = run.launch;
    this.terms = digestOf([context.standard, run.launch, fingerprint(this.filesNamedOutside())]);
    try {
      this.open();
    } catch (error) {
      this.judgement = harnessError(`Its folder cannot be read: ${messageOf(error)}`);
      this.settled = true;
    }
  }

  private open(): void {
    const { out, experiment, fresh } = this.context;
    this.folderAtFirst = this.folderNow();
    const loaded = out.load(this.name);
    const saved =
      isRecord(loaded) && loaded.folder === this.folderAtFirst ? (loaded as unknown as Saved) : undefined;
    // What its own setup or service changed last time is not the agent's doing, so the first inspection stands.
    this.inspection = saved?.inspection ?? inspect(this.launch.dir, experiment.kit);
    this.judgement = judgeInspection(this.inspection);
    this.settled = this.judgement !== undefined;

    const earlier = !fresh && !this.settled && saved?.terms === this.terms ? saved.judgement : undefined;
    const evidenceIsGone = earlier?.suite && kindOf(join(out.reportsOf(this.name), 'report.html')) !== 'file';
    if (saved && earlier && earlier.verdict !== 'harness-error' && !evidenceIsGone) {
      Object.assign(this, { judgement: earlier, seed: saved.seed, settled: saved.settled, resumed: true });
    } else this.clearReports();
  }

  /** As in `node ../shared/server.js`. */
  private filesNamedOutside(): string[] {
    const { dir, cmd, setup = '' } = this.launch;
    const paths = `${setup} ${cmd}`.split(/[\s"'=;&|<>()]+/).map((word) => resolve(dir, word));
    return paths.filter((path) => !isInside(path, dir) && kindOf(path) === 'file');
  }

  private folderNow(): string {
    const { out, experiment, kitDigest } = this.context;
    return digestOf([kitDigest, fingerprint([this.launch.dir], [...out.ownPaths, experiment.file])]);
  }

  private clearReports(): void {
    rmSync(this.context.out.reportsOf(this.name), { recursive: true, force: true });
  }

  sharesFolderWith({ dir }: Launch): boolean {
    return isInside(dir, this.launch.dir) || isInside(this.launch.dir, dir);
  }

  private get hasOwnFolder(): boolean {
    const { runs, file } = this.context.experiment;
    const isShared = runs.some((other) => other !== this.run && this.sharesFolderWith(other.launch));
    return !isShared && !isInside(file, this.launch.dir);
  }

  private async attempt(only?: string[]): Promise<Judgement> {
    const { runner } = this.context;
    if (!this.isSetUp || !this.hasOwnFolder) {
      if (!only) this.clearReports();
      const failure = await runner.setUp(this);
      this.isSetUp = failure === undefined;
      if (failure) return failure;
    }
    return runner.check(this, this.seed, only);
  }

  /** The first look. A failure settles it only if the run had the machine to itself. */
  async judge(alone: boolean): Promise<void> {
    const disturbed = this.hasOwnFolder && this.folderNow() !== this.folderAtFirst;
    try {
      let judgement = await this.attempt();
      if (disturbed && judgement.verdict !== 'accepted') {
        judgement = harnessError(
          'Its folder was changed while it waited, maybe by another run. Try --isolate.',
        );
      }
      const { verdict } = (this.judgement = judgement);
      this.settled = disturbed || verdict === 'accepted' || (alone && verdict !== 'harness-error');
    } finally {
      this.save();
    }
  }

  /** The second look, alone and with the same seed. Unless each cause shows again, the whole run is repeated. */
  async confirm(): Promise<void> {
    const causes = this.judgement?.causes ?? [];
    const only = [...new Set(causes.flatMap(({ example }) => example?.check ?? []))];
    try {
      const again = only.length > 0 ? (await this.attempt(only)).causes : [];
      const recurs = causes.every(({ cause }) => again.some((other) => other.cause === cause));
      if (only.length === 0 || !recurs) await this.repeat();
      this.settled = true;
    } finally {
      this.save();
    }
  }

  private async repeat(): Promise<void> {
    const tell = ({ verdict, causes }: Judgement): string =>
      [verdict, ...causes.map(({ cause }) => cause)].join(', ');
    const first = this.judgement;
    this.judgement = undefined;
    const second = await this.attempt();
    const differs = first && tell(first) !== tell(second);
    this.judgement = { ...second, ...(differs && { firstLook: tell(first) }) };
  }

  private save(): void {
    const { terms, inspection, seed, judgement, settled } = this;
    const saved: Saved = { folder: this.folderNow(), terms, inspection, seed, judgement, settled };
    this.context.out.save(this.name, saved);
  }
}
