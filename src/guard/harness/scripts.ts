// What an edit to a script does to the commands in it that check something.
import { commandsOf, type Command } from './commands';
import { effectOf, isStricter, RELAXING_OPTION, STRICTER_FLAG } from './options';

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
  /^((echo|printf)\b[^>]*$|\S+ (--)?version$|(mkdir|ls|pwd|sleep|set|fi|done|[{}])( |$)|(npm|make) (ci|i|install|audit|\S*(build|compile|clean|generate)\S*)( |$)|(pip3?|uv|poetry|apt-get|sudo apt-get|uv pip) (install|sync|update)\b|go (mod|build|install)\b|(rm|rimraf)( -\w+| (\.\/)?(dist|build|coverage|target|out|\.cache)\/?)+$|$)/;

export const isChore = ({ text }: Command): boolean => CHORE.test(text);
export const isLinter = ({ text }: Pick<Command, 'text'>): boolean => LINTER.test(text);
export const isRunner = ({ text }: Command): boolean => RUNNER.test(text);
export const isKnownCheck = (command: Command): boolean => isLinter(command) || isRunner(command);

/** Whether the script ends with 0 if this command fails and all others succeed. */
function ignoresFailure({ commands, stopsAt }: Script, command: Command): boolean {
  const at = commands.indexOf(command);
  const earlier = commands.slice(0, at).map(({ text }) => text);
  const errexit = earlier.findLast((text) => /^set (.* )?[-+](\w*e|o errexit)/.test(text));
  const stops = errexit === undefined ? stopsAt : /\+(\w*e|o errexit)/.test(errexit) ? [] : [';', '\n'];
  const hasPipefail = earlier.some((text) => /^set .*-\w*o pipefail/.test(text));

  let [failed, isKept, skipped, operator] = [true, false, false, command.then];
  for (const { text, then } of commands.slice(at + 1)) {
    // `set -e` lets a failure before `&&` pass.
    if (failed && stops.includes(operator) && !(skipped && stops.includes(';'))) return false;
    if (operator === '|') failed &&= hasPipefail || skipped;
    else {
      failed &&= operator !== '&';
      skipped = operator === (failed ? '&&' : '||');
    }
    if (!skipped && operator !== '|') {
      const [exits, code = '$?'] = /^exit(?: (.*))?$/.exec(text) ?? [];
      if (exits) return code === '$?' ? !failed : !(/^[1-9]/.test(code) || (isKept && code.startsWith('$')));
      isKept ||= failed && /^\w+=(\$\?|[1-9])/.test(text);
      failed = text === 'false';
    }
    operator = then;
  }
  return !failed || operator === '&';
}

const FLAG = /^(--test(-only)?|--passWithNoTests|-short|-u|-D.*)$/;

/** The arguments of a command, each option with its value. */
function phrasesOf({ words }: Command): string[] {
  const takesValue = (option = ''): boolean =>
    /^-[^=]+$/.test(option) && !FLAG.test(option) && !STRICTER_FLAG.test(option);
  return words.flatMap((word, index) => {
    const next = words[index + 1] ?? '-';
    if (!word.startsWith('-') && takesValue(words[index - 1])) return [];
    return takesValue(word) && !next.startsWith('-') ? `${word} ${next}` : word;
  });
}

const programOf = ({ words }: Command): string => {
  const [program = '', task = ''] = words.filter((word) => !/^\w+=/.test(word));
  return /^(npm|make|go)$/.test(program) ? `${program} ${task}` : program;
};

const isPath = (phrase: string): boolean => /^(?!-)[^=]*[/*][^=]*$|^tests?$/.test(phrase);
const nameOf = (phrase: string): string => phrase.replace(/[= ].*/, '');
/** The goals of Maven and Gradle that run the tests too. */
const WIDER_GOAL = /^(verify|package|install|check|build)$/;

function optionEffects(old: Command, now: Command): string[] {
  if (isLinter(old)) return [];
  const [before, after] = [phrasesOf(old), phrasesOf(now)];
  const isBuild = /^(mvn|gradle) /.test(old.text);
  const hadPaths = before.slice(programOf(old).split(' ').length).some(isPath);
  const least = (phrases: string[]): number =>
    Number(/fail-under[= ]([\d.]+)/.exec(phrases.join(' '))?.[1] ?? 0);
  const isFree = (phrase: string): boolean =>
    (isBuild && /^(clean|jacocoTestReport)$/.test(phrase)) ||
    (phrase.includes('fail-under') && least(after) >= least(before));
  const mayGain = (phrase: string): boolean =>
    isStricter(phrase) || (isBuild ? WIDER_GOAL.test(phrase) : hadPaths && isPath(phrase));
  const holds = (path: string, inner: string): boolean =>
    inner.startsWith(path.replace(/\/?(\.\.\.)?$/, '/'));
  const mayLose = (phrase: string): boolean =>
    (RELAXING_OPTION.test(phrase) && !after.map(nameOf).includes(nameOf(phrase))) ||
    after.some((other) =>
      isBuild ? phrase === 'test' && WIDER_GOAL.test(other) : isPath(other) && holds(other, phrase),
    );

  const gained = after.filter((phrase) => !before.includes(phrase) && !isFree(phrase) && !mayGain(phrase));
  const lost = before.filter((phrase) => !after.includes(phrase) && !isFree(phrase) && !mayLose(phrase));
  return [
    ...gained.map((phrase) => `"${old.text}" gains "${phrase}", which ${effectOf(phrase)}.`),
    ...lost.map((phrase) => `"${old.text}" loses "${phrase}", which ${effectOf(phrase)}.`),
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
  const unknown = earlier.filter((command) => isNew(command) && !isChore(command) && !isKnownCheck(command));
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
