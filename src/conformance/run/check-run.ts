import { eachAtOnce } from '../../support/each-at-once';
import type { Check } from '../check';
import { type RawFinding, Stopped } from '../findings';
import { messageOf } from '../json';
import { Probe } from '../probe';
import { nowMs } from '../stage/clock';
import type { Dialect } from '../stage/dialect';
import type { Exchange } from '../stage/exchange';
import { StaleConnection } from '../stage/http';
import { SEARCH } from '../stage/request';
import type { Stage } from '../stage/stage';
import { lookAt } from '../steps/follow-monitor';
import { recoverKafka, recoverOrderApi } from '../steps/recovery';

const LOOKS_AT_ONCE = 4;

/** Where the broker is slow on purpose, a record that follows its 200 must not be taken for none at all. */
function isOwedRecord({ conditions, request, answer, records }: Exchange): boolean {
  const isAnsweredSearch = request.operation === SEARCH && answer?.status === 200;
  return conditions.kafka === 'slow' && isAnsweredSearch && records.length === 0;
}

/** One run of one check. */
export class CheckRun {
  readonly probe: Probe;
  startedAtMs = nowMs();
  endedAtMs = this.startedAtMs;
  /** Why it was cut short, if it was. */
  notRun?: string;
  /** What went wrong in the suite, if anything did. */
  error?: string;
  /** It passes with any trait of its dialect left out. */
  needsDialect = false;
  private isVoid = false;

  /** Each run of a check on one stage has other data, since an earlier one may have left monitors behind. */
  constructor(
    readonly check: Check,
    stage: Stage,
    dialect: Dialect = [],
  ) {
    this.probe = new Probe(stage, check.id, check.level, dialect);
  }

  /** Nobody can tell whether a request on a connection that was closing got through, so such a run is void. */
  static async of(check: Check, stage: Stage, dialect: Dialect = []): Promise<CheckRun> {
    const checkRun = new CheckRun(check, stage, dialect);
    await checkRun.run();
    const rest = dialect.filter((trait) => trait !== 'used-connection');
    return checkRun.isVoid ? CheckRun.of(check, stage, rest) : checkRun;
  }

  again(dialect: Dialect): Promise<CheckRun> {
    return CheckRun.of(this.check, this.probe.stage, dialect);
  }

  /** The findings that a busy machine could explain. */
  get transients(): RawFinding[] {
    return this.probe.findings.filter(({ transient }) => transient);
  }

  /** The findings that need no second showing. */
  get firmFindings(): RawFinding[] {
    return this.probe.findings.filter(({ transient }) => !transient);
  }

  private async run(): Promise<void> {
    const { probe, check } = this;
    const { stage, dependencies } = probe;
    if (stage.searchesLost && (check.exclusive === 'kafka' || check.searches)) {
      this.notRun = 'Searches did not recover from an earlier disturbance of the broker.';
      return;
    }
    await this.attempt(async () => {
      stage.signal.throwIfAborted();
      // Where plain searches fail, that is the finding, and a fault of the broker's could add nothing to it.
      if (check.exclusive === 'kafka' && !stage.searchesWork)
        await probe.send({ to: SEARCH }, { data: probe.data.next() });
      await check.run(probe);
      await probe.within(stage.limits.publishMs, () => !probe.exchanges.some(isOwedRecord));
    });
    this.endedAtMs = nowMs();
    probe.closeConnections();
    // The time spent waiting for a first turn is not the check's.
    if (check.launch !== 'own')
      this.startedAtMs = Math.min(this.endedAtMs, ...probe.exchanges.map(({ sentAtMs }) => sentAtMs));

    if (!stage.signal.aborted && check.launch !== 'own') {
      if (dependencies.conditions.orderApiAway) await this.attempt(() => recoverOrderApi(probe));
      if (dependencies.conditions.kafka) await this.attempt(() => recoverKafka(probe));
    }
    await this.attempt(() => dependencies.restore());
    await this.attempt(() => probe.judgeAftermath());
  }

  /** Once the shared watch is over: ended monitors must be unchanged, and nothing more may have happened. */
  async lookAgain(): Promise<void> {
    const { probe } = this;
    if (this.notRun ?? this.error) return;
    await this.attempt(() => probe.judgeAftermath());
    if (this.check.launch === 'own') return;
    const ended = probe.exchanges.filter(({ monitor }) => monitor?.finalView);
    await eachAtOnce(ended, LOOKS_AT_ONCE, async (creation) => {
      if (probe.findings.length === 0) await this.attempt(() => lookAt(probe, creation));
    });
  }

  private async attempt(work: () => unknown): Promise<void> {
    try {
      await work();
    } catch (error) {
      const { signal } = this.probe.stage;
      if (error instanceof Stopped) return;
      if (error instanceof StaleConnection) this.isVoid = true;
      else if (signal.aborted) this.notRun ??= messageOf(signal.reason);
      else this.error ??= messageOf(error);
    }
  }
}
