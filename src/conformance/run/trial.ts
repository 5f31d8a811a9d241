import type { Check } from '../check';
import { type Noted, Stopped } from '../findings';
import { messageOf } from '../json';
import { lookAt } from '../oracle/follow-monitor';
import { judgeAftermath } from '../oracle/judge-aftermath';
import { awaitLateRecords } from '../oracle/judge-records';
import { recoverKafka, recoverOrderApi } from '../oracle/recovery';
import { Probe } from '../probe';
import { nowMs } from '../stage/clock';
import { SEARCH } from '../stage/request';
import type { Stage } from '../stage/stage';

/** One run of one check. */
export class Trial {
  readonly probe: Probe;
  startedAtMs = nowMs();
  endedAtMs = this.startedAtMs;
  /** Why it was cut short, if it was. */
  notRun?: string;
  /** What went wrong in the suite, if anything did. */
  error?: string;

  /** A repeat has other data, since an earlier round may have left monitors behind. */
  constructor(
    readonly check: Check,
    stage: Stage,
    round = 1,
  ) {
    this.probe = new Probe(stage, round === 1 ? check.id : `${check.id} ${round}`, check.level);
  }

  /** The findings that a busy machine could explain. */
  get doubts(): Noted[] {
    return this.probe.findings.filter(({ timing }) => timing);
  }

  async run(): Promise<void> {
    const { probe, check } = this;
    const { stage, dependencies } = probe;
    if (stage.searchesLost && (check.lane === 'kafka' || check.searches)) {
      this.notRun = 'Searches did not recover from an earlier disturbance of the broker.';
      return;
    }
    await this.attempt(async () => {
      stage.signal.throwIfAborted();
      // Where plain searches fail, that is the finding, and a fault of the broker's could add nothing to it.
      if (check.lane === 'kafka' && !stage.searchesWork)
        await probe.send({ to: SEARCH }, { data: probe.data.next() });
      await check.run(probe);
      await awaitLateRecords(probe);
    });
    this.endedAtMs = nowMs();
    // The time spent waiting for a first turn is not the check's.
    if (check.launch !== 'own')
      this.startedAtMs = Math.min(this.endedAtMs, ...probe.exchanges.map(({ sentAtMs }) => sentAtMs));

    if (!stage.signal.aborted && check.launch !== 'own') {
      if (dependencies.conditions.orderApiAway) await this.attempt(() => recoverOrderApi(probe));
      if (dependencies.conditions.kafka) await this.attempt(() => recoverKafka(probe));
    }
    await this.attempt(() => dependencies.restore());
    await this.attempt(() => judgeAftermath(probe));
  }

  /** Once the shared watch is over: ended monitors must be unchanged, and nothing more may have happened. */
  async lookAgain(): Promise<void> {
    const { probe } = this;
    const hadFindings = probe.findings.length > 0;
    if (this.notRun ?? this.error) return;
    await this.attempt(() => judgeAftermath(probe));
    if (this.check.launch === 'own') return;
    for (const creation of probe.exchanges.filter(({ monitor }) => monitor?.ending)) {
      if (!hadFindings) await this.attempt(() => lookAt(probe, creation));
    }
  }

  private async attempt(work: () => unknown): Promise<void> {
    try {
      await work();
    } catch (error) {
      const { signal } = this.probe.stage;
      if (error instanceof Stopped) return;
      if (signal.aborted) this.notRun ??= messageOf(signal.reason);
      else this.error ??= messageOf(error);
    }
  }
}
