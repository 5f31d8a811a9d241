// Starts the candidate once for each kind of launch that the chosen checks need, one after the other.
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Check } from '../check';
import { Probe } from '../probe';
import { Candidate } from '../stage/candidate';
import { type Setup, Stage } from '../stage/stage';
import { letMonitorsEnd, warmUp } from '../steps/recovery';
import { CheckRun } from './check-run';
import { runOwnLaunches } from './own-launches';
import { BAILED, runChecks, type RunState } from './schedule';

export interface RemoteService {
  url: string;
  /** Is told the settings that the service at `url` must be started with. */
  onSettings?: (settings: Record<string, string>) => void;
}

/** How the run ended, beyond what its checks say. */
export interface Ending {
  didNotStart?: string;
  /** Why later checks were not run. */
  cutShort?: string;
  harnessError?: string;
  log: string;
}

const LOG_TAIL = 16 * 1024;
const WAIT_FOR_URL_MS = 600_000;
const NEEDS_CMD = 'It starts, kills or signals the service itself, so it needs --cmd, not --url.';

async function start(stage: Stage, remote: RemoteService | undefined): Promise<string | undefined> {
  if (!remote) return stage.launch().whyNotHealthy(stage.setup.startTimeoutMs, stage.signal);
  const { url, onSettings } = remote;
  stage.candidates.push(new Candidate(url));
  const { port } = new URL(url);
  // The service outlives the stage, so its database must too, under a name that the seed decides.
  const database = join(tmpdir(), `product-bff-${stage.drawn.topic}.sqlite`);
  onSettings?.({ ...(port && { PORT: port }), ...stage.settings, DATABASE_URL: `sqlite:${database}` });
  return stage.candidate.whyNotHealthy(stage.setup.startTimeoutMs, stage.signal);
}

export function defaultStartTimeoutMs(remote: RemoteService | undefined): number {
  return remote ? WAIT_FOR_URL_MS : 60_000;
}

/** The service started before, so failing to start without the optional settings is a finding. */
function failDefaults(stage: Stage, checks: Check[], state: RunState, reason: string): void {
  for (const check of checks) {
    const checkRun = new CheckRun(check, stage);
    checkRun.probe.fail('defaults-unusable', {
      expected: 'a start with only the required settings',
      found: reason,
    });
    state.runs.set(check.id, checkRun);
  }
}

export async function runStages(
  setup: Setup,
  checks: Check[],
  state: RunState,
  remote?: RemoteService,
): Promise<Ending> {
  const ending: Ending = { log: '' };

  async function onStage(name: string, work: (stage: Stage) => Promise<void>, check?: Check): Promise<void> {
    if (ending.didNotStart ?? ending.cutShort) return;
    const stage = await Stage.open(setup, name, check?.sandbox);
    try {
      await work(stage);
    } catch (error) {
      if (!stage.signal.aborted) throw error;
    } finally {
      await stage.close();
    }
    const reason: unknown = stage.signal.reason;
    // A check with its own launch may lose its own candidate without harm to the next.
    if (reason instanceof Error && (!check || setup.signal?.aborted)) ending.cutShort = reason.message;
    const failed = [...state.runs.values()].some(
      ({ probe, transients }) => probe.findings.length > transients.length,
    );
    if (state.bail && failed) ending.cutShort ??= BAILED;
    const limits = stage.kafka.limits();
    if (limits.length > 0) ending.harnessError = `The capture broker does not support: ${limits.join('; ')}.`;
    if (!ending.log || ending.cutShort) ending.log = stage.candidates.at(-1)?.log.text(LOG_TAIL) ?? '';
  }

  for (const name of ['seeded', 'defaults']) {
    const chosen = checks.filter(({ launch = 'seeded' }) => launch === name);
    if (chosen.length === 0) continue;
    await onStage(name, async (stage) => {
      const reason = await start(stage, remote);
      if (reason === undefined) {
        await warmUp(stage);
        await runChecks(stage, chosen, state);
        if (remote) await letMonitorsEnd(new Probe(stage, 'end'));
      } else if (state.runs.size > 0) failDefaults(stage, chosen, state, reason);
      else ending.didNotStart = reason;
    });
  }
  const own = checks.filter(({ launch }) => launch === 'own');
  if (remote && own.length > 0) ending.cutShort ??= NEEDS_CMD;
  await runOwnLaunches(own, state, (check, work) => onStage(check.id, work, check));
  return ending;
}
