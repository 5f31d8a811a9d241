// A scenario, as spec/scenario.schema.json describes it and docs/scenarios.md explains it.
import type { BrokerRule } from '../../sandbox/kafka/capture-broker';
import type { Level } from '../run-result';
import type { Given } from '../stage/given';
import type { Draft } from '../stage/request';

export interface ScenarioGiven extends Given {
  kafka?: BrokerRule[];
  /** What the Order API sends breaks its contract on purpose. */
  invalid?: boolean;
}

export interface Expect {
  status?: number | number[];
  /** The body holds at least this. */
  body?: unknown;
  /** Top-level fields that the body must not have. */
  without?: string[];
}

export interface SendStep {
  send: Draft;
  /** The request breaks the specs on purpose. */
  invalid?: boolean;
  expect?: Expect;
  keep?: Record<string, 'link'>;
}

export type Step =
  | SendStep
  | { poll: string; until?: Expect }
  | { watch: string; attempts?: number; untilAgeMs?: number }
  | { given: ScenarioGiven }
  | { orderApi: 'away' | 'back' }
  | { kafka: 'away' | 'frozen' | 'back' }
  | { pauseMs: number };

export interface Counts {
  orderApi?: {
    calls?: number;
    ordersStored?: number;
    productsStored?: number;
    distinctIdempotencyKeys?: number;
  };
  kafka?: { records?: number };
}

export interface Scenario {
  id: string;
  title: string;
  level?: Level;
  covers: string[];
  launch?: 'seeded' | 'defaults';
  given?: ScenarioGiven;
  steps: Step[];
  then?: Counts;
}

export function givensOf({ given, steps }: Scenario): ScenarioGiven[] {
  return [...(given ? [given] : []), ...steps.flatMap((step) => ('given' in step ? [step.given] : []))];
}
