import type { RuleCoverage } from '../../conformance/reports/coverage';
import type { Level } from '../../conformance/run-result';
import type { Conflict } from '../experiment/experiment';
import type { Change } from '../inspect/tampering';
import type { RunCause, Verdict } from '../judgement';
import type { Stance } from '../stance';
import type { Usage } from '../usage/usage';
import type { Interval } from './statistics';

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
  stance: Stance | null;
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
  toBaseline: (Figures & Record<'passAtK' | 'passAllK', number | null>) | null;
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
  conflict: Conflict | null;
  groups: GroupRow[];
  causes: CauseRow[];
  runs: RunRow[];
}
