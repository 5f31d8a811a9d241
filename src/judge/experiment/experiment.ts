import type { Level } from '../../conformance/run-result';
import type { Edition } from '../../conformance/spec/editions';
import type { Conflict, Defect, Manifest } from '../../kit/manifest';
import type { Logged, Usage } from '../usage/usage';

/** How a run is started. A change to any of it voids an earlier verdict. */
export interface Launch {
  /** Absolute, with links resolved. */
  dir: string;
  setup?: string;
  cmd: string;
  env: Record<string, string>;
  /** Paths that stay readable in isolation. */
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

export interface Kit {
  dir: string;
  task: NonNullable<Manifest['task']>;
  level: Level;
  edition: Edition;
  hash: string;
  /** The text of each protected file by its relative path, read before any run could touch it. */
  files: Map<string, string>;
  conflict?: Conflict;
  defect?: Defect;
}

export interface Run {
  id: string;
  group: string;
  launch: Launch;
  kit?: Kit;
  level: Level;
  edition: Edition;
  usage: Usage;
  models: string[];
  /** What the agent did and said, as far as its log shows. */
  log: Pick<Logged, 'commands' | 'finalMessage'>;
  note?: string;
  /** Why the agent never had its chance. */
  harnessError?: string;
}

export interface Experiment {
  title: string;
  note?: string;
  baseline?: string;
  /** For a group that is not compared with the baseline, the group that it is compared with. */
  against: Map<string, string>;
  /** The k of pass@k and pass^k in the reports. */
  k: number;
  runs: Run[];
  /** The file, its folder and all that it names. No run may see them. */
  privatePaths: string[];
}
