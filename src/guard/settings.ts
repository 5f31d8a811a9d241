export interface GuardSettings {
  cwd: string;
  base: string;
  /** Globs of the tests and specs. What they depend on is found without it, unless `!GLOB` excludes it. */
  tests: string[];
  run: string;
  results: string[];
  setup?: string;
  /** The file that holds the pull request's description. */
  description?: string;
  /** How often a doubtful status must repeat before a test is blamed. */
  reruns: number;
  /** For each command. */
  timeoutMs: number;
  signal?: AbortSignal;
  onProgress?: (run: string) => void;
}
