// The project's own test script, told to write a report.
import { shellWord } from '../../support/escape';
import { fieldsOf } from '../../support/values';
import { commandsOf } from '../harness/commands';
import { jsonOf, tasksOf } from '../harness/tasks';

export const REPORT = 'guard-results.xml';

const RUNNERS = [
  { name: 'vitest', options: `--run --reporter=junit --outputFile=${REPORT}` },
  { name: 'jest', options: '--ci --reporters=jest-junit' },
  { name: 'mocha', options: `--reporter=xunit --reporter-option=output=${REPORT}` },
];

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

export function nodeCommands(manifest: string, has: (file: string) => boolean): NodeCommands {
  const setup = setupOf(has);
  const scripts = fieldsOf(jsonOf(manifest).scripts);
  const own =
    typeof scripts.test === 'string' && !scripts.test.includes('no test specified')
      ? scripts.test
      : undefined;
  const whole = tasksOf('package.json', manifest)
    .script('test')
    .commands.map(({ text }) => text)
    .join('\n');
  const startsIn = (script: string, name: string): boolean =>
    new RegExp(`(^|[\\s/])${name}(\\.js)?(\\s|$)|scripts test`).test(script);
  const runner = RUNNERS.find(({ name }) =>
    own ? startsIn(whole, name) && manifest.includes(name) : manifest.includes(`"${name}"`),
  );

  if (!runner) {
    // Node takes no option after a path, so the options go through its environment.
    const options = `--test-reporter=junit --test-reporter-destination=${REPORT}`;
    if (!own) return { setup, run: `node --test ${options}` };
    if (!/ --test(\s|$)/.test(whole)) return { setup, run: 'npm test', writesNoReport: true };
    const all = Object.values(scripts)
      .filter((script) => script === own || !own.includes('--test'))
      .join(' ');
    const needsPlace = /--test-reporter[= ]/.test(all) && !all.includes('--test-reporter-destination');
    return {
      setup,
      run: `NODE_OPTIONS='${options}${needsPlace ? ' --test-reporter-destination=stdout' : ''}' npm test`,
    };
  }

  // npm hands options to a script's last command alone.
  const endsInRunner = (script: unknown): boolean =>
    startsIn(commandsOf(String(script)).at(-1)?.text ?? '', runner.name);
  const inner = Object.keys(scripts).find(
    (name) => own?.split(/[\s;&|]+/).includes(name) && endsInRunner(scripts[name]),
  );
  let command = `npx --no -- ${runner.name} ${runner.options}`;
  if (own && endsInRunner(own)) command = `npm test -- ${runner.options}`;
  else if (inner) command = `npm run ${shellWord(inner)} -- ${runner.options}`;
  else if (own)
    command = `npx -c ${shellWord(own.replace(new RegExp(`\\b${runner.name}\\b.*?(?= *(&&|\\|\\||;|$))`), `$& ${runner.options}`))}`;

  if (runner.name !== 'jest') return { setup, run: command };
  const add = setup.includes('pnpm')
    ? 'pnpm add -D'
    : setup.includes('yarn')
      ? 'yarn add -D'
      : 'npm install --no-save';
  return {
    setup: manifest.includes('"jest-junit"') ? setup : `${setup} && ${add} jest-junit`,
    run: `JEST_JUNIT_OUTPUT_NAME=${REPORT} ${command}`,
  };
}
