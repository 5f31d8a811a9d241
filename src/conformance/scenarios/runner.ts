import type { Fields } from '../json';
import { judgeForm } from '../oracle/judge-form';
import { judgeLeaks } from '../oracle/judge-leaks';
import { judgeAccepted } from '../oracle/judge-link';
import type { Probe } from '../probe';
import { nowMs } from '../stage/clock';
import type { Exchange } from '../stage/exchange';
import { findLoss } from '../stage/loss';
import { followToEnd, watchRetries } from '../steps/follow-monitor';
import { recoverKafka, recoverOrderApi } from '../steps/recovery';
import { judgeCounts, judgeExpect } from './expectations';
import type { Scenario, ScenarioGiven, SendStep, Step } from './scenario';
import { substitute, variablesOf } from './variables';

/** Plays one scenario against the candidate. */
export class ScenarioRunner {
  private readonly variables: Fields;
  private readonly kept = new Map<string, Exchange>();

  constructor(
    private readonly scenario: Scenario,
    private readonly probe: Probe,
  ) {
    const { limits, drawn, orderApi, kafka } = probe.stage;
    const addresses = { orderApiUrl: orderApi.url, kafkaAddress: kafka.address };
    this.variables = variablesOf(probe.data, { ...limits, ...addresses, apiKey: drawn.apiKey });
  }

  async run(): Promise<void> {
    const { given, steps, then } = this.scenario;
    for (const step of [...(given ? [{ given }] : []), ...steps])
      await this.step(substitute(step, this.variables));
    this.probe.judgeAftermath();
    judgeCounts(this.probe, this.scenario, substitute(then, this.variables));
  }

  private async step(step: Step): Promise<void> {
    const { probe } = this;
    if ('send' in step) await this.send(step);
    else if ('given' in step) this.given(step.given);
    else if ('pauseMs' in step) await probe.pause(step.pauseMs);
    else if ('poll' in step) {
      const creation = this.kept.get(step.poll);
      if (creation) judgeExpect(probe, this.scenario, await followToEnd(probe, creation), step.until);
    } else if ('watch' in step) {
      const { attempts = 0, untilAgeMs = 0 } = step;
      const creation = this.kept.get(step.watch);
      if (!creation) return;
      const isDone = (): boolean =>
        creation.calls.length >= attempts && nowMs() >= creation.sentAtMs + untilAgeMs;
      await watchRetries(probe, creation, isDone);
    } else if ('kafka' in step)
      await (step.kafka === 'back' ? recoverKafka(probe) : probe.dependencies.kafkaGoes(step.kafka));
    else await (step.orderApi === 'back' ? recoverOrderApi(probe) : probe.dependencies.orderApiGoes('away'));
  }

  private given(given: ScenarioGiven): void {
    this.probe.given(given);
    if (given.kafka) this.probe.dependencies.kafkaDoes(given.kafka);
  }

  private async send({ send, expect, keep = {} }: SendStep): Promise<void> {
    const { probe, scenario } = this;
    const isPlainExample =
      scenario.id.startsWith('examples/') && scenario.steps.length === 1 && !scenario.given?.kafka;
    const decides =
      scenario.level === 'production' || (probe.stage.setup.examplesDecide === true && isPlainExample);
    const isStated = decides && expect?.status !== undefined;
    const exchange = isStated ? await probe.sendUnjudged(send) : await probe.send(send);
    if (isStated) probe.report(await findLoss(probe.stage, exchange));
    judgeExpect(probe, scenario, exchange, expect);
    if (isStated) probe.judge(exchange, judgeLeaks, judgeForm, judgeAccepted);
    // Where another answer than 202 is allowed too, there may be no monitor, and steps on it are passed over.
    for (const name of Object.keys(keep)) {
      this.variables[name] = exchange.monitor?.id ?? probe.data.unknownId;
      if (exchange.monitor) this.kept.set(name, exchange);
    }
  }
}
