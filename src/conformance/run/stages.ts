// Starts the candidate once for each kind of launch that the chosen checks need, one after the other.
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Check } from '../check';
import { runOwnLaunches } from '../checks/production/schedule';
import { letMonitorsEnd, warmUp } from '../oracle/recovery';
import { Candidate } from '../stage/candidate';
import { type Setup, Stage } from '../stage/stage';
import { BAILED, type Ledger, runChecks } from './schedule';
import { Trial } from './trial';

export interface Attachment {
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

async function start(stage: Stage, attachment: Attachment | undefined): Promise<string | undefined> {
  if (!attachment) return stage.launch().whyNotHealthy(stage.setup.startTimeoutMs, stage.signal);
  const { url, onSettings } = attachment;
  stage.candidates.push(new Candidate(url));
  const { port } = new URL(url);
  // The service outlives the stage, so its database must too, under a name that the seed decides.
  const database = join(tmpdir(), `product-bff-${stage.drawn.topic}.sqlite`);
  onSettings?.({ ...(port && { PORT: port }), ...stage.settings, DATABASE_URL: `sqlite:${database}` });
  return stage.candidate.whyNotHealthy(stage.setup.startTimeoutMs, stage.signal);
}

export function defaultStartTimeoutMs(attachment: Attachment | undefined): number {
  return attachment ? WAIT_FOR_URL_MS : 60_000;
}

/** The service started before, so failing to start without the optional settings is a finding. */
function blameDefaults(stage: Stage, checks: Check[], ledger: Ledger, reason: string): void {
  for (const check of checks) {
    const trial = new Trial(check, stage);
    trial.probe.fail('defaults-unusable', {
      expected: 'a start with only the required settings',
      found: reason,
    });
    ledger.trials.set(check.id, trial);
  }
}

export async function runStages(
  setup: Setup,
  checks: Check[],
  ledger: Ledger,
  attachment?: Attachment,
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
    const failed = [...ledger.trials.values()].some(
      ({ probe, doubts }) => probe.findings.length > doubts.length,
    );
    if (ledger.bail && failed) ending.cutShort ??= BAILED;
    const limits = stage.kafka.limits();
    if (limits.length > 0) ending.harnessError = `The capture broker does not support: ${limits.join('; ')}.`;
    if (!ending.log || ending.cutShort) ending.log = stage.candidates.at(-1)?.log.text(LOG_TAIL) ?? '';
  }

  for (const name of ['seeded', 'defaults']) {
    const chosen = checks.filter(({ launch = 'seeded' }) => launch === name);
    if (chosen.length === 0) continue;
    await onStage(name, async (stage) => {
      const reason = await start(stage, attachment);
      if (reason === undefined) {
        await warmUp(stage);
        await runChecks(stage, chosen, ledger);
        if (attachment) await letMonitorsEnd(stage);
      } else if (ledger.trials.size > 0) blameDefaults(stage, chosen, ledger, reason);
      else ending.didNotStart = reason;
    });
  }
  const own = checks.filter(({ launch }) => launch === 'own');
  if (attachment && own.length > 0) ending.cutShort ??= NEEDS_CMD;
  await runOwnLaunches(own, ledger, (check, work) => onStage(check.id, work, check));
  return ending;
}
