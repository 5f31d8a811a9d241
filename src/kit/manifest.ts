// What a kit says about itself, and what is recorded beside it, where no agent looks.
import type { Level } from '../conformance/run-result';
import type { Edition } from '../conformance/spec/editions';

/** In every kit, so that a model that was trained on one can be found out. It never changes. */
export const CANARY = 'product-bff canary 5c254026-645d-49fb-8ddb-6dc485751ea4';

/** kit.json */
export interface Manifest {
  formatVersion: 1;
  /** Without one, 1. */
  edition?: Edition;
  /** Without one, `build`. */
  task?: 'build' | 'repair';
  level: Level;
  sensors: 'during' | 'final' | 'none';
  canary?: string;
  protected: string[];
}

/** KIT.conflict.json */
export interface Conflict {
  file: string;
  rule: string;
  checkId: string;
  briefSays: string;
  exampleSays: string;
}

/** KIT.defect.json */
export interface Defect {
  mistake: string;
  rule: string;
  /** The example that it fails, and its file. */
  checkId: string;
  file: string;
  /** Checks that it fails with other values. */
  checks: string[];
}

export const recordPath = (kitDir: string, kind: 'conflict' | 'defect'): string => `${kitDir}.${kind}.json`;

/** Where the sensors note each of their runs, beside the script. */
export const TRACE_FILE = '.sensors-trace.jsonl';

/** What `npm test` runs in a repair task. */
export const BUILD_COMMAND = 'node sensors.cjs conform --cmd "bash start.sh"';
