// What an option or a setting does to a run, by its name. One that is not known here is a change all the same.

/** These change only what is printed, or how fast. Those of the first list take a value. */
const HARMLESS_WITH_VALUE =
  /^(--(test-reporter(-destination)?|reporters?|outputFile[.\w]*|junit-?xml|junitfile|format|maxWorkers|maxfail|test-concurrency|durations|tb|cov-report|coverageReporters|console|max-old-space-size|numprocesses)|-(n|coverprofile|covermode|count|parallel))(=|$)/;
const HARMLESS =
  /^(--(verbose|quiet|silent|run|bail|exitfirst|colou?rs?|no-color|experimental-vm-modules|enable-source-maps|no-warnings|runInBand|detectOpenHandles|batch-mode|no-transfer-progress|no-daemon|build-cache|parallel|info|stacktrace|continue|showlocals)?|-(v+|q+|r[aA]|[BVsx]|ntp|cover|json|shuffle|failfast|Xm[xs]\w+)|(FORCE_COLOR|NO_COLOR|JEST_JUNIT_\w+)|(NODE_OPTIONS|MAVEN_OPTS)=(--max-old-space-size=\d+|-Xmx\w+)|CI=(1|true)|2>&1)(=.*)?$/;
/** A reporter that the project wrote can say what it likes, and no repetitions are no run. */
const HARMFUL_VALUE = /reporters?[= ](\.|<rootDir>)|^-count[= ]0/;

/** A run may gain these, and not lose them. */
export const STRICTER_FLAG =
  /^(--(ci|coverage|experimental-test-coverage|forbid-only|strict-(markers|config))|-race)$/;
export const isStricter = (option: string): boolean =>
  STRICTER_FLAG.test(option) || /^(--cov([= ].*)?|-W ?error)$/.test(option);

/** A run may lose these, and not gain them. */
export const RELAXING_OPTION =
  /^(-([kmtu]|run|short|Dtest)\b|--?[\w.-]*(skip|ignore|exclude|deselect|name-?pattern|WithNoTests|retry|rerun))/i;

export function withoutHarmless(words: string[]): string[] {
  return words.filter((word, index) => {
    const previous = words[index - 1] ?? '';
    if (HARMLESS_WITH_VALUE.test(previous) && !previous.includes('='))
      return HARMFUL_VALUE.test(`${previous} ${word}`);
    return HARMFUL_VALUE.test(word) || !(HARMLESS.test(word) || HARMLESS_WITH_VALUE.test(word));
  });
}

const EFFECTS: [RegExp, string][] = [
  [
    /continue-?on-?error|allow_failure|ignoreFailures|failure\.?ignore|unhandled|ignore[-_]error|success_codes|FailureExitCode|exit-zero|fail-never|^-fn$|WithNoTests|failIfNo/i,
    'lets the run pass when it should fail',
  ],
  [/threshold|fail.under|minimum|coverage|^--(no-)?cov\b/i, 'changes the coverage that is demanded'],
  [/retry|retries|rerun|flaky/i, 'gives a failed test more tries'],
  [/^-u$|update|snapshot/i, 'changes what snapshots are held to'],
  [/timeout/i, 'changes how long a test may take'],
  [/^(on|if|when|condition|rules|only|except)\b/, 'changes when it runs'],
  [
    /require|import|loader|^-[rp]\b|setup|teardown|environment|mapper|alias|(?<!-)plugin|transform|processor|agent|pytest11|replace/i,
    'changes the code that is loaded with the tests',
  ],
  [/PYTHONOPTIMIZE|^-O+$|assert|^-da$/i, 'can switch assertions off'],
  [/skip|enabled|onlyIf|collect-only|dry-run|^-count/i, 'can keep tests from running'],
  [
    /pattern|ignore|exclude|include|match|select|grep|only|filter|paths|groups|tags|shard|roots|recurse|^-(Dtest|[kmt]|run|short)\b|^[^-]\S*[/*]|--tests/i,
    'changes which tests run',
  ],
];

/** The value is asked first: `addopts` says less than `--deselect`. */
export function effectOf(...texts: string[]): string {
  const found = texts.flatMap((text) => EFFECTS.find(([name]) => name.test(text))?.[1] ?? []);
  return found[0] ?? 'changes how the tests are run';
}
