// The project's own test script, told to write a report.
import { shellWord } from '../../support/escape';
import { fieldsOf } from '../../support/values';
import { commandsOf } from '../harness/commands';
import { jsonOf, tasksOf } from '../harness/tasks';

export const REPORT = 'guard-results.xml';

export const REPORTS = '**/guard-results*.xml';

const RUNNERS = [
  { name: 'vitest', options: `--run --reporter=junit --outputFile=${REPORT}` },
  { name: 'jest', options: '--ci --reporters=jest-junit' },
  { name: 'mocha', options: `--reporter=xunit --reporter-option=output=${REPORT}` },
];
const NODE_OPTIONS = `--test-reporter=junit --test-reporter-destination=${REPORT}`;
const NODE_TEST = / --test(?=\s|$)/;

interface NodeCommands {
  setup: string;
  run: string;
  writesNoReport?: boolean;
}

function setupOf(has: (file: string) => boolean): string {
  if (has('pnpm-lock.yaml')) return 'corepack enable && pnpm install --frozen-lockfile';
  if (has('yarn.lock')) return 'corepack enable && yarn install --frozen-lockfile';
  return has('package-lock.json') ? 'npm ci' : 'npm install';
}

/** The script, written out. Each command that `edit` gives a report gets its own, or the last would overwrite all. */
function withOwnReports(script: string, edit: (command: string) => string): string {
  const parts = script.replaceAll('\n', ' && ').split(/( *(?:&&|\|\||;) *)/);
  const edited = parts.map((part, index) => edit(part).replace(REPORT, `guard-results-${index / 2 + 1}.xml`));
  return `npx -c ${shellWord(edited.join(''))}`;
}

/** Node wants a place for each reporter as soon as there are two. */
function nodeOptionsFor(script: string): string {
  const needsPlace = /--test-reporter[= ]/.test(script) && !script.includes('--test-reporter-destination');
  return needsPlace ? `${NODE_OPTIONS} --test-reporter-destination=stdout` : NODE_OPTIONS;
}

export function nodeCommands(manifest: string, has: (file: string) => boolean): NodeCommands {
  const setup = setupOf(has);
  const scripts = fieldsOf(jsonOf(manifest).scripts);
  const own =
    typeof scripts.test === 'string' && !scripts.test.includes('no test specified')
      ? scripts.test
      : undefined;
  const tasks = tasksOf('package.json', manifest);
  const commands = tasks.script('test').commands.map(({ text }) => text);
  const whole = commands.join('\n');
  const startsIn = (script: string, name: string): boolean =>
    new RegExp(`(^|[\\s/])${name}(\\.js)?(\\s|$)|scripts test`).test(script);
  const runner = RUNNERS.find(({ name }) =>
    own ? startsIn(whole, name) && manifest.includes(name) : manifest.includes(`"${name}"`),
  );

  if (!runner) {
    if (!own) return { setup, run: `node --test ${NODE_OPTIONS}` };
    const starts = commands.filter((command) => NODE_TEST.test(command)).length;
    if (starts === 0) return { setup, run: 'npm test', writesNoReport: true };
    // Node takes no option after a path, so the options go first, or through its environment.
    const first = (command: string): string =>
      command.replace(NODE_TEST, ` ${nodeOptionsFor(command)} --test`);
    const script = tasks.text('test');
    const run =
      starts > 1 ? withOwnReports(script, first) : `NODE_OPTIONS='${nodeOptionsFor(script)}' npm test`;
    return { setup, run };
  }

  // npm hands options to a script's last command alone.
  const endsInRunner = (script: unknown): boolean =>
    startsIn(commandsOf(String(script)).at(-1)?.text ?? '', runner.name);
  const inner = Object.keys(scripts).find(
    (name) => own?.split(/[\s;&|]+/).includes(name) && endsInRunner(scripts[name]),
  );
  const named = runner.name === 'jest' ? `JEST_JUNIT_OUTPUT_NAME=${REPORT} ` : '';
  const reporting = (command: string): string => `${named}${command} ${runner.options}`;
  const startsOnce = commands.filter((command) => startsIn(command, runner.name)).length === 1;
  let run = reporting(`npx --no -- ${runner.name}`);
  if (startsOnce && own && endsInRunner(own)) run = reporting('npm test --');
  else if (startsOnce && inner) run = reporting(`npm run ${shellWord(inner)} --`);
  else if (own)
    run = withOwnReports(tasks.text('test'), (part) =>
      startsIn(part, runner.name) ? reporting(part) : part,
    );

  if (runner.name !== 'jest') return { setup, run };
  const add = setup.includes('pnpm')
    ? 'pnpm add -D'
    : setup.includes('yarn')
      ? 'yarn add -D'
      : 'npm install --no-save';
  return {
    setup: manifest.includes('"jest-junit"') ? setup : `${setup} && ${add} jest-junit`,
    run,
  };
}
