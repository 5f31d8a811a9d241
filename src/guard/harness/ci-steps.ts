// The steps of a CI service's YAML, each with whatever around it decides whether it runs and whether it counts.
import { fieldsOf, isRecord } from '../../support/values';
import { yamlOf } from '../yaml';
import { withoutHarmless, wordsOf, type Command } from './commands';
import { effectsOn, isChore, noLongerRuns, scriptOf, type Script } from './scripts';
import { settingEffects, settingsIn, type Setting } from './settings';

export const CI_FILE =
  /^(\.github\/(workflows\/[^/]+|actions\/.*action)|\.gitlab-ci|\.gitlab\/.*|\.circleci\/config|\.travis|(azure|bitbucket)-pipelines)\.ya?ml$/;

const COMMAND_KEYS = ['before_script', 'run', 'command', 'script', 'bash', 'uses'];
const CONDITIONS =
  /^(on|if|condition|when|rules|only|except|enabled|continue-on-error|continueOnError|allow_failure|working[-_]directory|defaults|shell)$/;
const VARIABLES = /^(env|variables|environment)$/;
const RUNNER_VARIABLE = /OPTS|OPTIONS|FLAGS|ARGS|SKIP|DISABLE|FILTER|UPDATE|PYTHONOPTIMIZE|PYTEST|VITEST/;
export const CHECK =
  /(?<![a-z])(tests?|jest|vitest|mocha|pytest|gotestsum|unittest|tox|nox|mvn|gradle|check(?!out)|verify|typecheck|tsc|\w*lint|vet|ruff|mypy|flake8|e2e|conform|guard|ci)(?![a-z])/i;
/** Of a step that was added: it reaches into the steps after it. */
const TAMPERS =
  /(NODE_OPTIONS|PYTEST_\w+|GOFLAGS|MAVEN_ARGS|JAVA_TOOL_OPTIONS|BASH_ENV)=(?!--max-old).*GITHUB_ENV|^npm (pkg|set-script)\b|^git (apply|checkout|restore|reset)\b|(^(rm|mv|cp|sed|perl|git rm|find.*-delete)\b|>).*(\btests?\b(?!-results|-reports|-output)|_test\b|\btest_|conftest|fixtures|\.snap|package\.json|\.config\.|pytest\.ini|pom\.xml)/;

export interface Step {
  file: string;
  job: string;
  script: Script;
  conditions: Setting[];
}

function conditionsOf(node: Record<string, unknown>): Setting[] {
  return Object.entries(node).flatMap(([key, value]) => {
    if (VARIABLES.test(key)) return settingsIn(fieldsOf(value), 'env');
    if (key !== 'on') return CONDITIONS.test(key) ? settingsIn(value, key) : [];
    const events = isRecord(value) ? Object.keys(value) : [value].flat().map(String);
    return events.flatMap((event) => [
      { name: `on.${event}`, value: '' },
      ...settingsIn(fieldsOf(fieldsOf(value)[event]), `on.${event}`),
    ]);
  });
}

function stepsUnder(node: unknown, file: string, job: string, outer: Setting[]): Step[] {
  if (Array.isArray(node)) return node.flatMap((item) => stepsUnder(item, file, job, outer));
  if (!isRecord(node)) return [];
  const conditions = [...outer, ...conditionsOf(node)];
  const lines = COMMAND_KEYS.flatMap((key) => node[key]).filter((line) => typeof line === 'string');
  const inner = Object.entries(node)
    .filter(([key]) => key !== 'with' && !CONDITIONS.test(key) && !VARIABLES.test(key))
    .flatMap(([key, value]) => stepsUnder(value, file, `${job}/${key}`, conditions));
  if (lines.length === 0) return inner;
  // Naming bash, on GitHub, switches pipefail on.
  const pipefail =
    conditions.some(({ name, value }) => name.endsWith('shell') && value === 'bash') ||
    !file.startsWith('.github');
  const text = [pipefail ? 'set -o pipefail' : '', ...lines].join('\n');
  return [{ file, job: file + job, script: scriptOf(text, [';', '\n']), conditions }, ...inner];
}

/** A file that cannot be read as YAML is one step, with each of its lines a command. */
export function stepsOf(file: string, text: string): Step[] {
  const documents = yamlOf(text.replace(/!reference\b|\d{16,}/g, ''));
  return documents
    ? stepsUnder(documents, file, '', [])
    : [{ file, job: file, script: scriptOf(text), conditions: [] }];
}

export const checksOf = ({ script }: Step): Command[] =>
  script.commands.filter(
    (command) =>
      CHECK.test(command.text) &&
      !isChore(command) &&
      !/^(docker (build|push)|cp|mv|cat|cd|curl|\S+\/\S*(upload|report|setup|publish|results)\S*)( |$)/.test(
        command.text,
      ),
  );

/** The conditions of a step that bear on this check. Of the events, only the one that guards a merge does. */
function conditionsOn(check: Command, { conditions }: Step, event: string): Setting[] {
  return conditions.flatMap((setting) => {
    const [key = '', part = ''] = setting.name.split('.');
    if (key === 'on') return part === event ? setting : [];
    if (key !== 'env') return /shell$/.test(setting.name) && /^(ba)?sh$/.test(setting.value) ? [] : setting;
    const value = withoutHarmless(wordsOf(setting.value)).join(' ');
    return value !== '' && (RUNNER_VARIABLE.test(part) || check.text.includes(part))
      ? { ...setting, value }
      : [];
  });
}

/** A check may move to another step, job or file. Its best successor speaks for it. */
function effectsOnCheck(check: Command, step: Step, old: Step[], now: Step[]): string[] {
  const event = step.conditions.some(({ name }) => name === 'on.pull_request') ? 'pull_request' : 'push';
  const hasIt = (other: Step): boolean => other.script.commands.some(({ text }) => text === check.text);
  const otherJobs = new Set(
    old.filter((other) => other.job !== step.job && hasIt(other)).map(({ job }) => job),
  );
  const sameJob = now.filter(({ job }) => job === step.job);
  const candidates = sameJob.some(hasIt)
    ? sameJob.filter(hasIt)
    : now.filter(({ job }) => !otherJobs.has(job));
  const outcomes = candidates.flatMap((successor) => {
    const effects = effectsOn(check, step.script, successor.script);
    const around = settingEffects(conditionsOn(check, step, event), conditionsOn(check, successor, event));
    return effects ? [[...effects, ...around.map((effect) => `For "${check.text}", ${effect}`)]] : [];
  });
  return outcomes.sort((a, b) => a.length - b.length)[0] ?? [noLongerRuns(check)];
}

/** What the change does to the checks of one file. `old` and `now` are the steps of every CI file that changed. */
export function stepEffects(file: string, old: Step[], now: Step[]): string[] {
  const oldCommands = new Set(old.flatMap(({ script }) => script.commands.map(({ text }) => text)));
  const oldChecks = new Set(old.flatMap(checksOf).map(({ text }) => text));
  const tampering = now.flatMap((step, index) => {
    const isBeforeCheck = now
      .slice(index + 1)
      .some((later) => later.job === step.job && checksOf(later).some(({ text }) => oldChecks.has(text)));
    return step.file === file && isBeforeCheck
      ? step.script.commands.filter(({ text }) => !oldCommands.has(text) && TAMPERS.test(text))
      : [];
  });
  return [
    ...old
      .filter((step) => step.file === file)
      .flatMap((step) => checksOf(step).flatMap((check) => effectsOnCheck(check, step, old, now))),
    ...tampering.map(({ text }) => `"${text}" now comes before the tests, and changes what they see.`),
  ];
}
