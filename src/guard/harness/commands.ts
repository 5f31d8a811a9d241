// Shell commands, spelled one way and without the options that cannot change a result.

export interface Command {
  words: string[];
  text: string;
  /** The operator or line break after it. */
  then: string;
}

const WORD =
  /\\\n|#.*|\d*>&\d|&>|&&|\|\||[;&|\n()]|(?:\$\{\{.*?\}\}|\$\([^()]*\)|"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s;&|()])+/g;
const OPERATOR = /^(&&|\|\||[;&|\n])$/;

const SPELLINGS: [RegExp, string][] = [
  [
    /(^|= ?\S* )(?:(?:cross-env|env|exec|time|then|do|else|c8|nyc|npx(?: --no| --yes| -y| --)*|(?:npm|pnpm) exec|(?:uv|poetry|pipenv|pdm) run) )+/,
    '$1',
  ],
  [/^\S*python[\d.]* -m (coverage run -m )?|^coverage run -m |^\S*node_modules\/\.bin\/|^\S*venv\/bin\//, ''],
  [/^(npm|pnpm|yarn|bun)( run| run-script)? /, 'npm '],
  [/^(\.\/)?(mvn|gradle)w?\b/, '$2'],
  [/^(vitest) run\b/, '$1'],
  [/^(ba)?sh (\.\/)?(?!-)|^\.\//, ''],
  [/(@v?|==)\d[\w.]*|@[\da-f]{40}/g, ''],
];

/** Options for reports, speed and more strictness. Those of the first list take a value. */
const HARMLESS_WITH_VALUE =
  /^(--(test-reporter(-destination)?|reporters?|outputFile[.\w]*|junit-?xml|junitfile|format|maxWorkers|test-concurrency|durations|tb|cov-report|coverageReporters|console|max-old-space-size|numprocesses)|-(n|coverprofile|covermode|count|parallel))(=|$)/;
const HARMLESS =
  /^(--(verbose|quiet|silent|ci|run|colou?rs?|no-color|coverage|cov|experimental-test-coverage|experimental-vm-modules|enable-source-maps|no-warnings|runInBand|detectOpenHandles|batch-mode|no-transfer-progress|no-daemon|info|stacktrace|continue|strict-(markers|config)|showlocals)?|-(v+|q+|r[aA]|B|ntp|race|cover|json|shuffle|Xm[xs]\w+)|(FORCE_COLOR|NO_COLOR|JEST_JUNIT_\w+)|(NODE_OPTIONS|MAVEN_OPTS)=(--max-old-space-size=\d+|-Xmx\w+)|CI=(1|true)|2>&1)(=.*)?$/;
/** A reporter that the project wrote can say what it likes. */
const OWN_REPORTER = /reporters?[= ](\.|<rootDir>)/;

export function withoutHarmless(words: string[]): string[] {
  return words.filter((word, index) => {
    const previous = words[index - 1] ?? '';
    if (HARMLESS_WITH_VALUE.test(previous) && !previous.includes('='))
      return OWN_REPORTER.test(`${previous} ${word}`);
    return OWN_REPORTER.test(word) || !(HARMLESS.test(word) || HARMLESS_WITH_VALUE.test(word));
  });
}

export const wordsOf = (text: string): string[] =>
  (text.match(WORD) ?? [])
    .filter((word) => !/^(#|\\\n|[()]$)/.test(word))
    .map((word) => word.replace(/["']/g, ''));

export function commandsOf(script: string): Command[] {
  const commands: Command[] = [];
  let typed: string[] = [];
  for (const word of [...wordsOf(script), '\n']) {
    if (!OPERATOR.test(word)) typed.push(word.replaceAll(' ', '\0'));
    else if (typed.length > 0) {
      const spelled = SPELLINGS.reduce((text, [from, to]) => text.replace(from, to), typed.join(' '));
      const words = withoutHarmless(spelled.split(' ').map((part) => part.replaceAll('\0', ' ')));
      commands.push({ words, text: words.join(' '), then: word });
      typed = [];
    }
  }
  return commands;
}
