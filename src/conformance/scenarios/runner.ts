import { judgeForm } from '../oracle/judge-form';
import { judgeLeaks } from '../oracle/judge-leaks';
import { judgeAccepted } from '../oracle/judge-link';
import type { Probe } from '../probe';
import { nowMs } from '../stage/clock';
import type { Exchange } from '../stage/exchange';
import { followToEnd, watchRetries } from '../steps/follow-monitor';
import { recoverKafka, recoverOrderApi } from '../steps/recovery';
import { judgeCounts, judgeExpect } from './expectations';
import type { Scenario, SendStep, Step } from './scenario';
import { substitute, variablesOf } from './variables';

async function sendStep(probe: Probe, scenario: Scenario, { send, expect }: SendStep): Promise<Exchange> {
  const isPlainExample =
    scenario.id.startsWith('examples/') && scenario.steps.length === 1 && !scenario.given?.kafka;
  const decides =
    scenario.level === 'production' || (probe.stage.setup.examplesDecide === true && isPlainExample);
  const isStated = decides && expect?.status !== undefined;
  const exchange = isStated ? await probe.sendUnjudged(send) : await probe.send(send);
  if (isStated) await probe.stopIfLost(exchange);
  judgeExpect(probe, scenario, exchange, expect);
  if (isStated) probe.judge(exchange, judgeLeaks, judgeForm, judgeAccepted);
  return exchange;
}

/** Plays one scenario against the candidate. */
export async function runScenario(probe: Probe, scenario: Scenario): Promise<void> {
  const { limits, drawn, orderApi, kafka } = probe.stage;
  const addresses = { orderApiUrl: orderApi.url, kafkaAddress: kafka.address };
  const variables = variablesOf(probe.data, { ...limits, ...addresses, apiKey: drawn.apiKey });
  const kept = new Map<string, Exchange>();

  async function play(step: Step): Promise<void> {
    if ('send' in step) {
      const exchange = await sendStep(probe, scenario, step);
      // Where another answer than 202 is allowed too, there may be no monitor, and steps on it are passed over.
      for (const name of Object.keys(step.keep ?? {})) {
        variables[name] = exchange.monitor?.id ?? probe.data.unknownId;
        if (exchange.monitor) kept.set(name, exchange);
      }
    } else if ('given' in step) {
      probe.given(step.given);
      if (step.given.kafka) probe.dependencies.kafkaDoes(step.given.kafka);
    } else if ('pauseMs' in step) await probe.pause(step.pauseMs);
    else if ('poll' in step) {
      const creation = kept.get(step.poll);
      if (creation) judgeExpect(probe, scenario, await followToEnd(probe, creation), step.until);
    } else if ('watch' in step) {
      const { attempts = 0, untilAgeMs = 0 } = step;
      const creation = kept.get(step.watch);
      if (!creation) return;
      const isDone = (): boolean =>
        creation.calls.length >= attempts && nowMs() >= creation.sentAtMs + untilAgeMs;
      await watchRetries(probe, creation, isDone);
    } else if ('kafka' in step)
      await (step.kafka === 'back' ? recoverKafka(probe) : probe.dependencies.kafkaGoes(step.kafka));
    else await (step.orderApi === 'back' ? recoverOrderApi(probe) : probe.dependencies.orderApiGoes('away'));
  }

  const { given, steps, then } = scenario;
  for (const step of [...(given ? [{ given }] : []), ...steps]) await play(substitute(step, variables));
  probe.judgeAftermath();
  judgeCounts(probe, scenario, substitute(then, variables));
}
