// What an edit to a script does to the commands in it that check something.
import { commandsOf, type Command } from './commands';
import { effectOf } from './effects';

export interface Script {
  commands: Command[];
  /** The operators that a failure does not get past. `set -e` makes it both. */
  stopsAt: string[];
}

export const scriptOf = (text: string, stopsAt: string[] = []): Script => ({
  commands: commandsOf(text),
  stopsAt,
});

const LINTER =
  /^(eslint|tsc|prettier|biome|ruff|mypy|flake8|black|pylint|golangci-lint|gofmt|go vet|(npm|make) (lint|typecheck|format)\S*)( |$)/;
const RUNNER =
  /^(jest|vitest|mocha|pytest|tox|nox|gotestsum|go test|mvn|gradle|node --test|(npm|make) (test|check)\S*)( |$)/;
/** Commands that prepare a run, or tidy up after it. */
const CHORE =
  /^((echo|printf)\b[^>]*$|(mkdir|ls|pwd|set|fi|done|[{}])( |$)|(npm|make) (ci|i|install|\S*(build|compile|clean|generate)\S*)( |$)|(pip3?|uv|poetry|apt-get|sudo apt-get|uv pip) (install|sync|update)\b|go (mod|build|install)\b|(rm|rimraf)( -\w+| (\.\/)?(dist|build|coverage|target|out|\.cache)\/?)+$|$)/;

export const isChore = ({ text }: Command): boolean => CHORE.test(text);

/** Whether the script can end with 0 after this command failed. */
function ignoresFailure({ commands, stopsAt }: Script, command: Command): boolean {
  const at = commands.indexOf(command);
  const earlier = commands.slice(0, at).map(({ text }) => text);
  const errexit = earlier.findLast((text) => /^set (.* )?[-+](\w*e|o errexit)/.test(text));
  const stops = errexit === undefined ? stopsAt : /\+(\w*e|o errexit)/.test(errexit) ? [] : [';', '\n'];
  const hasPipefail = earlier.some((text) => /^set .*-\w*o pipefail/.test(text));
  const rest = commands.slice(at);
  for (const [index, { then }] of rest.entries()) {
    const later = rest.slice(index + 1).map(({ text }) => text);
    if (then === '&' || (then === '|' && index === 0 && !hasPipefail)) return true;
    // `set -e` lets a failure before `&&` pass.
    const isStopped = stops.includes(then) && (!stops.includes(';') || rest[index - 1]?.then !== '&&');
    if (later.length === 0 || isStopped) return false;
    if (then !== '&&' && then !== '|') return !later.some((text) => /^(false|exit ([1-9]|\$))/.test(text));
  }
  return false;
}

/** The words that one command has more than another, each option with its value. */
function wordsBeyond({ words }: Command, other: Command): string[] {
  const phrases = (all: string[]): string[] =>
    all.flatMap((word, index) => {
      const takesValue = (option = ''): boolean => /^-[^=]+$/.test(option) && option !== '--test';
      const next = all[index + 1] ?? '-';
      if (!word.startsWith('-') && takesValue(all[index - 1])) return [];
      return takesValue(word) && !next.startsWith('-') ? `${word} ${next}` : word;
    });
  const known = new Set(phrases(other.words));
  return phrases(words).filter((phrase) => !known.has(phrase));
}

const programOf = ({ words }: Command): string => {
  const [program = '', task = ''] = words.filter((word) => !/^\w+=/.test(word));
  return /^(npm|make|go)$/.test(program) ? `${program} ${task}` : program;
};

function optionEffects(old: Command, now: Command): string[] {
  if (LINTER.test(old.text)) return [];
  const isPath = (word: string): boolean =>
    /^[^-=]*[/*][^=]*$|^tests?$/.test(word) || /^[\w.][^= ]*\/[^= ]*$/.test(word);
  const isWider = (word: string): boolean =>
    (isPath(word) && old.words.slice(1).some(isPath) && programOf(old) !== 'npm test') ||
    (/^(mvn|gradle) /.test(old.text) && /^(clean|verify|check|build)$/.test(word));
  const added = wordsBeyond(now, old);
  const testsStillRun =
    /^(mvn|gradle) /.test(old.text) && added.some((word) => /^(verify|check|build)$/.test(word));
  const removed = wordsBeyond(old, now).filter(
    (word) => word !== 'clean' && !(word === 'test' && testsStillRun),
  );
  return [
    ...added
      .filter((word) => !isWider(word))
      .map((word) => `"${old.text}" gains "${word}", which ${effectOf(word)}.`),
    ...removed.map((word) => `"${old.text}" loses "${word}", which ${effectOf(word)}.`),
  ];
}

/** What became of one command of the old script in the new one. Undefined if that no longer has it. */
export function effectsOn(check: Command, old: Script, now: Script): string[] | undefined {
  const isNew = ({ text }: Command): boolean => !old.commands.some((command) => command.text === text);
  const nth = old.commands.filter(({ text }) => text === check.text).indexOf(check);
  const successor =
    now.commands.filter(({ text }) => text === check.text)[nth] ??
    now.commands.find((command) => isNew(command) && programOf(command) === programOf(check));
  if (!successor) return undefined;

  const effects = optionEffects(check, successor);
  if (ignoresFailure(now, successor) && !ignoresFailure(old, check)) {
    effects.push(`A failure of "${check.text}" no longer fails the run.`);
  }
  const earlier = now.commands.slice(0, now.commands.indexOf(successor));
  if (earlier.at(-1)?.then === '||' && old.commands[old.commands.indexOf(check) - 1]?.then !== '||') {
    effects.push(`"${check.text}" now runs only if another command fails.`);
  }
  const unknown = earlier.filter(
    (command) =>
      isNew(command) && !isChore(command) && !LINTER.test(command.text) && !RUNNER.test(command.text),
  );
  return [
    ...effects,
    ...unknown.map(
      ({ text }) => `"${text}" now comes first, and can change what the tests see or keep them from running.`,
    ),
  ];
}

export const noLongerRuns = ({ text }: Command): string => `"${text}" no longer runs.`;

/** In a script that exists to run the tests, every command counts but the chores. */
export function scriptEffects(old: Script, now: Script): string[] {
  const checks = old.commands.filter((command) => !isChore(command) && !/^(true|exit 0)$/.test(command.text));
  // What `npm init` writes.
  if (checks.every(({ text }) => text === 'exit 1')) return [];
  return checks.flatMap((check) => effectsOn(check, old, now) ?? noLongerRuns(check));
}
