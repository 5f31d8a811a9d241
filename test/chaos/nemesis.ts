import { setTimeout as sleep } from 'node:timers/promises';
import type { Clients } from './clients';
import type { Cluster } from './cluster';
import { allOrFirstError } from './concurrency';
import { hit } from './coverage';
import type { Event, Recorder } from './history';
import type { PlannedFault } from './plan';

/** How long a fault waits for work to strike, and how much longer than planned it lasts to be felt. */
const PATIENCE_MS = 40_000;
/** After a fault, its part is left alone for this many answers. A time would not do for a slow machine. */
const ANSWERS_TO_RECOVER = 60;
/** A fault would be wasted on a service that is down, so each waits for this many answers. */
const ANSWERS_TO_BE_UP = 10;

/** Makes the faults. Those on one part of the system come in turn; those on different parts overlap. */
export class Nemesis {
  constructor(
    private readonly cluster: Cluster,
    private readonly clients: Clients,
    private readonly recorder: Recorder,
  ) {}

  async run(plan: PlannedFault[]): Promise<void> {
    const beganAtMs = this.recorder.nowMs();
    await allOrFirstError(
      ['replica', 'postgres', 'kafka', 'order-api'].map(async (part) => {
        for (const fault of plan.filter(({ kind }) => kind.includes(part))) {
          await Promise.all([
            sleep(Math.max(0, beganAtMs + fault.atMs - this.recorder.nowMs())),
            this.answers(ANSWERS_TO_RECOVER),
          ]);
          await this.answers(ANSWERS_TO_BE_UP);
          await this.make(fault);
        }
      }),
    );
    // Longer, so that even a run in which Kafka was mostly away has searches that succeed.
    await this.answers(ANSWERS_TO_RECOVER * 3);
  }

  private async make(fault: PlannedFault): Promise<void> {
    const { orderApi, kafka, postgres, replicas } = this.cluster;
    switch (fault.kind) {
      case 'kill-replica':
      case 'freeze-replica': {
        const call = await this.callOfMonitor();
        const replica = replicas[call?.replica ?? 0];
        const aim = { replica: replica.index, held: call?.mark };
        return fault.kind === 'kill-replica'
          ? this.hold(
              fault,
              () => replica.kill(),
              () => replica.start(),
              aim,
            )
          : this.hold(
              fault,
              () => replica.freeze(),
              () => replica.thaw(),
              aim,
            );
      }
      case 'restart-postgres':
        return this.hold(fault, fault.variant % 2 ? postgres!.stop : postgres!.kill, postgres!.start);
      case 'restart-kafka':
        return this.hold(
          fault,
          () => kafka.kill(),
          () => kafka.restart(),
        );
      case 'lose-kafka-broker': {
        const lost = kafka.nodes[fault.variant % 3];
        return fault.variant % 2
          ? this.hold(
              fault,
              () => lost.kill(),
              () => kafka.restart([lost]),
            )
          : this.hold(
              fault,
              () => lost.freeze(),
              () => (lost.thaw(), kafka.whole()),
            );
      }
      default:
        return this.hold(
          fault,
          () => (orderApi.trouble = fault.kind),
          () => (orderApi.trouble = undefined),
        );
    }
  }

  private async hold(
    { kind, lastsMs }: PlannedFault,
    strike: () => unknown,
    heal: () => unknown,
    aim?: { replica: number; held?: number },
  ): Promise<void> {
    const { recorder } = this;
    const [startMs, firstEvent] = [recorder.nowMs(), recorder.history.length];
    const soFar = () => ({ type: 'fault' as const, kind, startMs, endMs: recorder.nowMs(), ...aim });
    const missed = aim && aim.held === undefined;

    await strike();
    await sleep(lastsMs);
    while (!missed && recorder.nowMs() < startMs + lastsMs + PATIENCE_MS) {
      if (hit(soFar(), recorder.history.slice(firstEvent), this.cluster.setup)) break;
      await sleep(250);
    }
    await heal();
    recorder.add(soFar());
  }

  private async answers(count: number): Promise<void> {
    const [wanted, untilMs] = [this.clients.answered + count, this.recorder.nowMs() + PATIENCE_MS];
    while (this.clients.answered < wanted && this.recorder.nowMs() < untilMs) await sleep(50);
  }

  /** The worst moment to lose a replica: it holds a monitor's lease, and waits for the Order API. */
  private callOfMonitor(): Promise<Event<'attempt'> | undefined> {
    const { orderApi } = this.cluster;
    return new Promise((resolve) => {
      const settle = (attempt?: Event<'attempt'>) => {
        if (attempt && !this.clients.isLeftToMonitor(attempt.mark)) return;
        clearTimeout(timer);
        orderApi.off('hanging', settle);
        resolve(attempt);
      };
      const timer = setTimeout(settle, PATIENCE_MS);
      orderApi.on('hanging', settle);
    });
  }
}
