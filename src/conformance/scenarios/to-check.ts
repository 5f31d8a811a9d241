import type { Check } from '../check';
import { isAddedOperation } from '../spec/additions';
import { keepsWaiting } from '../stage/given';
import { SEARCH } from '../stage/request';
import { runScenario } from './runner';
import { givensOf, type Scenario } from './scenario';

/** What a scenario does decides what it can run beside, so its author need not say. */
function placeOf(scenario: Scenario): Pick<Check, 'exclusive' | 'searches' | 'waits'> {
  const { steps } = scenario;
  const givens = givensOf(scenario);
  const isOutage = steps.some((step) => 'orderApi' in step || ('kafka' in step && step.kafka === 'away'));
  const isAddition = steps.some((step) => 'send' in step && isAddedOperation(step.send.to));
  const disturbsKafka = givens.some(({ kafka }) => kafka) || steps.some((step) => 'kafka' in step);
  const waitsLong = steps.some((step) => 'untilAgeMs' in step || 'pauseMs' in step);
  const waits = givens.some(keepsWaiting) || steps.some((step) => 'poll' in step || 'watch' in step);
  return {
    exclusive: isOutage || isAddition ? 'all' : disturbsKafka ? 'kafka' : 'none',
    searches: steps.some((step) => 'send' in step && step.send.to === SEARCH),
    waits: waitsLong ? 'long' : waits ? 'briefly' : undefined,
  };
}

export function toCheck(scenario: Scenario): Check {
  const { id, title, level = 'core', covers, launch } = scenario;
  const place = placeOf(scenario);
  return { id, title, level, covers, launch, ...place, run: (probe) => runScenario(probe, scenario) };
}
