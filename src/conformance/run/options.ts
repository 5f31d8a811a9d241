import type { Level } from '../run-result';
import type { Edition } from '../spec/editions';
import type { Command } from '../stage/candidate';

export interface ConformanceOptions {
  /** Starts the candidate, through the shell. With neither this nor `url`, our own service is tested. */
  cmd?: string;
  cwd?: string;
  /** What the candidate inherits beside its launch variables. By default, this process's environment. */
  env?: NodeJS.ProcessEnv;
  /** Such as bubblewrap and its arguments. */
  wrapper?: Command['wrapper'];
  /** Where someone else starts the candidate, with the settings that `onSettings` is given. */
  url?: string;
  onSettings?: (settings: Record<string, string>, seed: number) => void;
  seed?: number;
  level?: Level;
  /** Only what this edition of the rules stated is demanded. By default, the latest. */
  edition?: Edition;
  /** Ids of checks, their beginnings, patterns with `*`, or ids of rules. */
  only?: readonly string[];
  /** Folders of further scenarios. */
  packs?: readonly string[];
  /** For a kit's sensors: an example of one request is held to the status that it states, as a team's test would be. */
  examplesDecide?: boolean;
  bail?: boolean;
  /** Added to every time limit. */
  slackMs?: number;
  /** How long `/health` may take to answer 200. */
  startTimeoutMs?: number;
  /** Ends the run and the candidate. The result is then a `harness-error`. */
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
  /** The folder with `openapi.yaml`, `asyncapi.yaml` and `spec/`, if not the suite's own. */
  specDir?: string;
  /** How the commands that rerun a check begin. */
  program?: string;
}
