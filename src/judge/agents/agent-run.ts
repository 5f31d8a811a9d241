import { appendFileSync, mkdirSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { asJson } from '../../kit/files';
import { withoutGitVariables } from '../../kit/history';
import { BUILD_PROMPT, TASK_FILE } from '../../kit/instructions';
import { TRACE_FILE } from '../../kit/manifest';
import { kindOf, readText } from '../../support/files';
import { runProcess } from '../../support/process';
import { oneLine } from '../../support/text';
import { messageOf } from '../../support/values';
import { type Containment, copyFolder, inWorkspace, wrapperOf } from '../contain/workspace';
import type { Kit } from '../experiment/experiment';
import type { RunEntry } from '../experiment/schema';
import { digestOf, fingerprint } from '../inspect/fingerprint';
import { nameOf } from '../out-folder';
import { MAX_LOG_MIB, readLog } from '../usage/read-log';
import { type Logged, showsWork } from '../usage/usage';
import { diffOf } from './diff';
import type { AgentGroup } from './read-plan';

const STOP_GRACE_MS = 5000;
/** Too short for a model to have worked. */
const AT_ONCE_SECONDS = 10;
/** A stack would push the error's own words out of the reason. */
const STACK_FRAME = /^[ \t]+at .*\n/gm;
/** Codex refuses to work outside a repository. Where there is no git, the others do without. */
const MAKE_REPOSITORY = `[ -d .git ] || { git init --quiet --template= && git add --all &&
  git -c user.name=product-bff -c user.email=kit@product-bff.invalid -c commit.gpgsign=false commit --quiet --no-verify --message 'Add the brief'; }`;

/** run.json */
export interface Outcome {
  terms: string;
  command: string;
  startedAt: string;
  seconds: number;
  exitCode: number | null;
  /** How the command ended, unless it was with 0. */
  failure?: string;
  harnessError?: string;
}

/** Without a log that we can read, only the time shows whether an agent worked. */
export const hasBegun = (log: Logged | undefined, seconds: number): boolean =>
  log ? showsWork(log) : seconds >= AT_ONCE_SECONDS;

/** One run of one agent, with its record in runs/ID and its copy of the kit in work/. */
export class AgentRun {
  readonly id: string;
  private readonly terms: string;
  private readonly record: string;
  private readonly work: string;
  private readonly prompt: string;

  constructor(
    private readonly group: AgentGroup,
    readonly repeat: number,
    private readonly kit: Kit,
    private readonly out: string,
  ) {
    const { name, agent, script, timeoutSeconds } = group;
    this.id = `${name.slice(0, 190)}-${String(repeat).padStart(2, '0')}`;
    this.prompt = group.prompt ?? kit.files.get(TASK_FILE) ?? BUILD_PROMPT;
    const settings = Object.entries(group.env).filter(
      ([variable]) => !/KEY|TOKEN|SECRET|PASSWORD/i.test(variable),
    );
    this.terms = digestOf([
      this.id,
      kit.hash,
      agent,
      script && fingerprint(script),
      this.prompt,
      timeoutSeconds,
      group.model,
      settings,
    ]);
    this.record = join(out, 'runs', nameOf(this.id));
    // The agent sees its folder's name, which must not give its group away.
    this.work = join(out, 'work', this.terms.slice(0, 12));
  }

  private saved(): Outcome | undefined {
    try {
      return JSON.parse(readText(join(this.record, 'run.json'))) as Outcome;
    } catch {
      return undefined;
    }
  }

  /** How it ended, if it ran to its end with the same kit, command and limits. */
  earlier(): Outcome | undefined {
    const saved = this.saved();
    return saved?.terms === this.terms && !saved.harnessError && kindOf(this.work) === 'folder'
      ? saved
      : undefined;
  }

  /** An agent's time is paid for, so an earlier record is put aside and never deleted. */
  private async prepare(): Promise<void> {
    const stamp = `.replaced-${Date.now()}`;
    for (const path of [this.record, this.work])
      if (kindOf(path) !== 'missing') renameSync(path, path + stamp);
    mkdirSync(this.record, { recursive: true });
    await copyFolder(this.kit.dir, this.work);
    await runProcess(MAKE_REPOSITORY, { cwd: this.work, env: withoutGitVariables(), timeoutMs: 60_000 });
    symlinkSync(relative(this.record, this.work), join(this.record, 'work'));
    for (const name of ['stdout.log', 'stderr.log']) writeFileSync(join(this.record, name), '');
  }

  private writeDiff(): string {
    let diff: string;
    try {
      diff = diffOf(this.kit.dir, this.work);
    } catch (error) {
      diff = `The folders cannot be compared: ${messageOf(error)}\n`;
    }
    writeFileSync(join(this.record, 'diff.patch'), diff);
    return diff;
  }

  private knownLog(): Logged | undefined {
    try {
      const log = readLog(join(this.record, 'stdout.log'));
      // Only empty output has nothing to say about work.
      return log.hasWorked === undefined ? undefined : log;
    } catch {
      return undefined;
    }
  }

  async run(containment: Containment, signal: AbortSignal): Promise<Outcome> {
    const { command, script, env, share, timeoutSeconds, model = '' } = this.group;
    signal.throwIfAborted();
    await this.prepare();
    const place = {
      dir: this.work,
      share: [...share, ...(script ? [script] : [])],
      env: { ...env, PROMPT: this.prompt, MODEL: model, REPEAT: String(this.repeat) },
    };
    const [startedAt, startedMs] = [new Date().toISOString(), performance.now()];
    const { code, failure, timedOut, log } = await inWorkspace(place, containment, 'original', (workspace) =>
      runProcess(command, {
        ...workspace,
        wrapper: wrapperOf(workspace),
        timeoutMs: timeoutSeconds * 1000,
        graceMs: STOP_GRACE_MS,
        maxOutputMiB: MAX_LOG_MIB / 4,
        signal,
        onOutput: (text, stream) => appendFileSync(join(this.record, `${stream}.log`), text),
      }),
    );
    const seconds = Math.round(performance.now() - startedMs) / 1000;
    // An agent may have removed its own folder.
    mkdirSync(this.work, { recursive: true });
    const ranSensors = kindOf(join(this.work, TRACE_FILE)) !== kindOf(join(this.kit.dir, TRACE_FILE));
    const isUntouched = this.writeDiff() === '' && !ranSensors;
    // As when a key is missing. It says nothing about the agent, so it is in no figure, and is tried again.
    const neverBegan =
      isUntouched && code !== null && code !== 0 && !timedOut && !hasBegun(this.knownLog(), seconds);
    const harnessError = neverBegan
      ? `The agent ${failure} and changed nothing: ${oneLine(log.replace(STACK_FRAME, '').slice(-300))}`
      : undefined;
    const outcome = { terms: this.terms, command, startedAt, seconds, exitCode: code, failure, harnessError };
    writeFileSync(join(this.record, 'run.json'), asJson(outcome));
    return outcome;
  }

  /** The run as `judge` reads it. Output that is no known log is taken for the agent's final message. */
  entry({ seconds, failure, harnessError }: Outcome): RunEntry {
    const { name, model, share } = this.group;
    const output = relative(this.out, join(this.record, 'stdout.log'));
    const { spent = [], commands, finalMessage } = this.knownLog() ?? {};
    const isLog = spent.length > 0 || commands !== undefined || finalMessage !== undefined;
    return {
      ...{ id: this.id, group: name, dir: relative(this.out, this.work), model, harnessError },
      ...(share.length > 0 && { share }),
      ...(isLog ? { usage: { log: output, seconds } } : { usage: { seconds }, finalMessage: output }),
      note: failure && !harnessError ? `The agent ${failure}.` : undefined,
    };
  }
}
