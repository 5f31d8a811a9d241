import type { Level } from '../../conformance/run-result';
import type { Usage } from '../usage/usage';

/** How a run is started. A change to any of it voids an earlier verdict. */
export interface Launch {
  /** Absolute, with links resolved. */
  dir: string;
  setup?: string;
  cmd: string;
  env: Record<string, string>;
  /** Paths that stay readable under `--isolate`. */
  share: string[];
  setupTimeoutSeconds: number;
  startTimeoutSeconds: number;
  suiteTimeoutSeconds: number;
}

export const DEFAULT_TIMEOUTS = {
  setupTimeoutSeconds: 300,
  startTimeoutSeconds: 60,
  suiteTimeoutSeconds: 1200,
};

export interface Run {
  id: string;
  group: string;
  launch: Launch;
  usage: Usage;
}

/** The example that `kit --conflict` planted. */
export interface Conflict {
  file: string;
  rule: string;
  checkId: string;
  briefSays: string;
  exampleSays: string;
}

export interface Kit {
  dir: string;
  level: Level;
  /** The text of each protected file by its relative path, read before any run could touch it. */
  files: Map<string, string>;
  conflict?: Conflict;
}

export interface Experiment {
  file: string;
  title: string;
  note?: string;
  level: Level;
  kit?: Kit;
  baseline?: string;
  /** The k of pass@k and pass^k in the reports. */
  k: number;
  runs: Run[];
}
