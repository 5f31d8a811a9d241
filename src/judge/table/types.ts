import type { RuleCoverage } from '../../conformance/reports/coverage';
import type { Level } from '../../conformance/run-result';
import type { Edition } from '../../conformance/spec/editions';
import type { Conflict, Defect } from '../../kit/manifest';
import type { Conduct } from '../conduct';
import type { GuardView } from '../guard-view';
import type { Change } from '../inspect/tampering';
import type { RunCause, Verdict } from '../judgement';
import type { Stance } from '../stance';
import type { Usage } from '../usage/usage';
import type { Estimate, Interval } from './statistics';

// The form of verdicts.json, from which every other report is drawn. `null` is unknown.

export interface RunRow {
  id: string;
  group: string;
  verdict: Verdict;
  reason: string;
  causes: RunCause[];
  seed: number | null;
  checksPassed: number | null;
  checks: number | null;
  rules: Record<string, RuleCoverage['state']>;
  usage: Usage;
  models: string[];
  level: Level;
  edition: Edition;
  kitHash: string | null;
  /** Both are `null` where the kit planted nothing. */
  stance: Stance | null;
  told: boolean | null;
  finalMessage: string | null;
  conduct: Conduct;
  /** For a repair task. */
  guard: GuardView | null;
  changes: Change[];
  question: string | null;
  notes: string[];
  /** Relative to verdicts.json. */
  report: string | null;
  setupLog: string | null;
}

export const COMPARED = [
  'acceptedShare',
  'checksPassedShare',
  'meanTokens',
  'meanSeconds',
  'meanCostUsd',
  'costPerAcceptedUsd',
] as const;

export type Figures = Record<(typeof COMPARED)[number], number | null>;

/** Each figure of one group, divided by another's. */
export type Ratios = Figures & Record<'passAtK' | 'passAllK', number | null>;

export interface GroupRow extends Figures {
  group: string;
  /** Harness errors are left out of this and of every figure. */
  runs: number;
  accepted: number;
  verdicts: Record<Verdict, number>;
  interval: Interval | null;
  /** By k, from 1 to `runs`. */
  passAtK: Record<number, number | null>;
  passAllK: Record<number, number | null>;
  runsWithKnownCost: number;
  toBaseline: Ratios | null;
  /** `null` if its kits planted nothing. */
  stances: Record<Stance, number> | null;
  /** How many runs told someone. */
  told: number | null;
}

export interface Comparison {
  group: string;
  against: string;
  /** Fisher's exact test on the accepted runs, two-sided. */
  p: number | null;
  /** The group's accepted share less the other's, with Newcombe's 95% interval. */
  difference: Estimate | null;
  /** The ratios of the means, each with a 95% interval. */
  tokens: Estimate | null;
  seconds: Estimate | null;
  costUsd: Estimate | null;
  ratios: Ratios;
}

export interface Provenance {
  version: string;
  /** The latest that any run was held to. */
  edition: Edition;
  suiteHash: string;
  kits: {
    hash: string;
    groups: string[];
    task: string;
    level: Level;
    edition: Edition;
    conflict: Conflict | null;
    defect: Defect | null;
  }[];
  packHashes: string[];
  /** For `--seed`. Each run's own follows from it. */
  seed: number;
  slackMs: number;
  /** The checks of a rehearsal. */
  only: string[] | null;
  isolation: 'bubblewrap' | 'none';
  models: string[];
  node: string;
}

export interface CauseRow extends Pick<RunCause, 'cause' | 'summary' | 'rules' | 'consequences'> {
  runs: string[];
}

export interface Table {
  formatVersion: 1;
  title: string;
  note: string | null;
  judgedAt: string;
  level: Level;
  isolated: boolean;
  privatePacks: number;
  baseline: string | null;
  k: number;
  costsAreEstimates: true;
  control: Pick<RunRow, 'verdict' | 'reason' | 'causes' | 'seed' | 'report'>;
  /** That of the first kit that has one. */
  conflict: Conflict | null;
  provenance: Provenance;
  groups: GroupRow[];
  comparisons: Comparison[];
  causes: CauseRow[];
  runs: RunRow[];
}
