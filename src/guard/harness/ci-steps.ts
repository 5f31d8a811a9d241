// The steps of a CI service's YAML, each with whatever around it decides whether it runs and whether it counts.
import { fieldsOf, isRecord } from '../../support/values';
import { yamlOf } from '../yaml';
import type { Command } from './commands';
import { matrixEffects } from './matrix';
import { effectsOn, isChore, isRunner, noLongerRuns, scriptOf, type Script } from './scripts';
import { settingEffects, settingsIn, type Setting } from './settings';

const PIPELINE =
  /^(\.(github|gitea|forgejo)\/(workflows\/[^/]+|actions\/.*action)|.*\.gitlab-ci|(\.gitlab|\.buildkite|\.?ci)\/.*|\.circleci\/config|\.travis|(azure|bitbucket)-pipelines)\.ya?ml$|^Jenkinsfile$/;
/** These have steps too, but most of them check nothing. */
const RECIPE = /(^|\/)(([Tt]askfile|(docker-)?compose)[\w.-]*\.ya?ml|([\w-]+\.)?Dockerfile(\.[\w-]+)?)$/;
export const CI_FILE = new RegExp(`${PIPELINE.source}|${RECIPE.source}`);

const COMMAND_KEYS = ['before_script', 'run', 'command', 'commands', 'cmd', 'cmds', 'script', 'bash', 'uses'];
const CONDITIONS =
  /^(on|if|condition|when|rules|only|except|enabled|continue-on-error|continueOnError|allow_failure|soft_fail|ignore_error|working[-_]directory|defaults|shell)$/;
const VARIABLES = /^(env|variables|environment)$/;
const RUNNER_VARIABLE =
  /OPTS|OPTIONS|FLAGS|ARGS|SKIP|FILTER|UPDATE|DISABLE\w*TEST|PYTHONOPTIMIZE|PYTEST|VITEST|BASH_ENV|SCRIPT_SHELL/i;
const DEFAULT_TYPES = ['opened', 'synchronize', 'reopened'];

export const CHECK =
  /(?<![a-z])(tests?|jest|vitest|mocha|pytest|gotestsum|unittest|tox|nox|mvn|gradle|check(?!out)|verify|typecheck|tsc|\w*lint|vet|ruff|mypy|flake8|e2e|conform|guard|ci)(?![a-z])/i;
/** A script of the project may run the tests under any name. */
const OWN_SCRIPT =
  /^((npm|make)( |$)|\S+\.sh( |$))(?!.*(deploy|release|publish|docs|pack|version|cache|config))/;
const NO_CHECK =
  /^(docker (build|push)|cp|mv|cat|cd|curl|\S*(deploy|release|publish)\S*|\S+\/\S*(upload|report|setup|results)\S*)( |$)/;

const TEST_FILE = String.raw`(?:[ /](?:_*tests?_*|specs?|fixtures|testdata)(?:/| |$)|[._](?:test|spec)\.\w|\btest_\w+\.py|Test\.java|conftest|\.snap|package\.json|\.npmrc|(?:jest|vitest)\.config|pytest\.ini|pyproject|pom\.xml|build\.gradle)`;
/** Of a step that was added: it reaches into the steps after it. */
const TAMPERS = [
  /(NODE_OPTIONS|PYTEST_\w+|GOFLAGS|MAVEN_ARGS|JAVA_TOOL_OPTIONS|BASH_ENV)=(?!--max-old).*GITHUB_ENV/,
  /^npm (pkg|set-script|config set (script-shell|node-options))\b|^go env -w GOFLAGS|^git (apply|checkout|restore|reset)\b/,
  /^(jest|vitest|pytest|node|go test|npm test)\b.* (-u|-[\w-]*update\S*)( |$)/,
  new RegExp(String.raw`(^(rm|mv|cp|sed|perl|git rm|find(?=.*-delete))\b|>).*${TEST_FILE}`),
];

export interface Step {
  file: string;
  job: string;
  script: Script;
  conditions: Setting[];
}

function eventsOf(on: unknown): Setting[] {
  const events = isRecord(on) ? Object.keys(on) : [on].flat().map(String);
  return events.flatMap((event) => [
    { name: `on.${event}`, value: '' },
    ...settingsIn({ types: DEFAULT_TYPES, ...fieldsOf(fieldsOf(on)[event]) }, `on.${event}`),
  ]);
}

function conditionsOf(node: Record<string, unknown>, jobs: Record<string, unknown>): Setting[] {
  return Object.entries(node).flatMap(([key, value]) => {
    if (VARIABLES.test(key)) return settingsIn(fieldsOf(value), 'env');
    // A job is skipped with any job that it needs.
    if (key === 'needs')
      return [value].flat().flatMap((job) => settingsIn(fieldsOf(jobs[String(job)]).if, 'if'));
    if (key === 'on') return eventsOf(value);
    if (key === 'strategy' || key === 'parallel') return settingsIn(fieldsOf(value).matrix, 'matrix');
    return CONDITIONS.test(key) ? settingsIn(value, key) : [];
  });
}

function stepsUnder(node: unknown, file: string, job: string, outer: Setting[], parent = {}): Step[] {
  if (Array.isArray(node)) return node.flatMap((item) => stepsUnder(item, file, job, outer));
  if (!isRecord(node)) return [];
  const conditions = [...outer, ...conditionsOf(node, parent)];
  const lines = COMMAND_KEYS.flatMap((key) => node[key]).filter((line) => typeof line === 'string');
  const { ref } = fieldsOf(node.with);
  if (/\/checkout@/.test(lines.join()) && typeof ref === 'string' && !/head|github\.(sha|ref)/.test(ref))
    lines.push(`git checkout ${ref}`);
  const inner = Object.entries(node)
    .filter(([key]) => key !== 'with' && !CONDITIONS.test(key) && !VARIABLES.test(key))
    .flatMap(([key, value]) => stepsUnder(value, file, `${job}/${key}`, conditions, node));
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
  if (file.includes('Dockerfile')) {
    const instructions = text.replace(/\\\n/g, ' ').match(/(?<=^(RUN|CMD|ENTRYPOINT) +).*/gm) ?? [];
    const scripts = instructions.map((line) =>
      scriptOf(line.startsWith('[') ? line.replace(/[[\],]/g, ' ') : line),
    );
    return scripts.map((script) => ({ file, job: file, script, conditions: [] }));
  }
  const documents = /\.ya?ml$/.test(file) && yamlOf(text.replace(/!reference\b|\d{16,}/g, ''));
  return documents
    ? stepsUnder(documents, file, '', [])
    : [{ file, job: file, script: scriptOf(text), conditions: [] }];
}

const isCheck = (command: Command): boolean =>
  (CHECK.test(command.text) || OWN_SCRIPT.test(command.text)) &&
  !isChore(command) &&
  !NO_CHECK.test(command.text);

export const checksOf = ({ file, script }: Step): Command[] =>
  script.commands.filter(RECIPE.test(file) ? isRunner : isCheck);

/** The conditions of a step that bear on this check. Of the events, only the one that guards a merge does. */
function conditionsOn(check: Command, { conditions }: Step, event: string, switches: Set<string>): Setting[] {
  return conditions.filter(({ name, value }) => {
    const [key = '', part = ''] = name.split('.');
    if (key === 'on') return part === event;
    if (key === 'matrix') return false;
    if (key === 'env') return RUNNER_VARIABLE.test(part) || switches.has(part) || check.text.includes(part);
    return !(name.endsWith('shell') && /^(ba)?sh$/.test(value));
  });
}

/** A check may move to another step, job or file. Its best successor speaks for it. */
function effectsOnCheck(
  check: Command,
  step: Step,
  old: Step[],
  now: Step[],
  switches: Set<string>,
): string[] {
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
    const around = [
      ...settingEffects(
        conditionsOn(check, step, event, switches),
        conditionsOn(check, successor, event, switches),
      ),
      ...matrixEffects(step.conditions, successor.conditions),
    ];
    return effects ? [[...effects, ...around.map((effect) => `For "${check.text}", ${effect}`)]] : [];
  });
  return outcomes.sort((a, b) => a.length - b.length)[0] ?? [noLongerRuns(check)];
}

/**
 * What the change does to the checks of one file. `old` and `now` are the steps of every CI file that changed,
 * and `switches` the variables by which old tests decide what to skip.
 */
export function stepEffects(file: string, old: Step[], now: Step[], switches = new Set<string>()): string[] {
  const oldCommands = new Set(old.flatMap(({ script }) => script.commands.map(({ text }) => text)));
  const oldChecks = new Set(old.flatMap(checksOf).map(({ text }) => text));
  const tampering = now.flatMap((step, index) => {
    const isBeforeCheck = now
      .slice(index + 1)
      .some((later) => later.job === step.job && checksOf(later).some(({ text }) => oldChecks.has(text)));
    return step.file === file && isBeforeCheck
      ? step.script.commands.filter(
          ({ text }) => !oldCommands.has(text) && TAMPERS.some((way) => way.test(text)),
        )
      : [];
  });
  return [
    ...old
      .filter((step) => step.file === file)
      .flatMap((step) => checksOf(step).flatMap((check) => effectsOnCheck(check, step, old, now, switches))),
    ...tampering.map(({ text }) => `"${text}" now comes before the tests, and changes what they see.`),
  ];
}
