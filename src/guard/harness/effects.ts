// What an option or a setting does to a run, by its name. One that is not known here is a change all the same.

const EFFECTS: [RegExp, string][] = [
  [
    /continue-?on-?error|allow_failure|ignoreFailures|failure\.?ignore|ignore(Unhandled|-errors)|exit-zero|fail-never|^-fn$|WithNoTests|failIfNo/i,
    'lets the run pass when it should fail',
  ],
  [/threshold|fail.under|minimum|check-coverage/i, 'changes the coverage that is demanded'],
  [/retry|retries|rerun|flaky/i, 'gives a failed test more tries'],
  [/^-u$|update|snapshot/i, 'changes what snapshots are held to'],
  [/timeout/i, 'changes how long a test may take'],
  [/^(on|if|when|condition|rules|only|except)\b/, 'changes when it runs'],
  [
    /require|import|loader|^-[rp]\b|setup|teardown|environment|mapper|alias|plugin|transform|processor|agent/i,
    'changes the code that is loaded with the tests',
  ],
  [/PYTHONOPTIMIZE|^-O+$|assert|^-da$/i, 'can switch assertions off'],
  [/skip|enabled|onlyIf|collect-only|dry-run/i, 'can keep tests from running'],
  [
    /pattern|ignore|exclude|include|match|select|grep|only|filter|paths|groups|tags|shard|roots|recurse|^-(Dtest|[kmtx]|run|short)\b|^[^-]\S*[/*]|--tests/i,
    'changes which tests run',
  ],
];

/** The value is asked first: `addopts` says less than `--deselect`. */
export function effectOf(...texts: string[]): string {
  const found = texts.flatMap((text) => EFFECTS.find(([name]) => name.test(text))?.[1] ?? []);
  return found[0] ?? 'changes how the tests are run';
}
