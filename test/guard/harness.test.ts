import fc from 'fast-check';
import { stepEffects, stepsOf } from '../../src/guard/harness/ci-steps';
import { readerOf } from '../../src/guard/harness/configuration';
import { scriptEffects, scriptOf } from '../../src/guard/harness/scripts';
import { settingEffects } from '../../src/guard/harness/settings';
import { tasksOf } from '../../src/guard/harness/tasks';
import { brief, shellProject, type Files } from './repo';

const FREE = /^$/;
const IGNORED = /no longer fails the run/;
const SELECTS = /changes which tests run/;
const PASSES = /pass when it should fail/;

it.each([
  ['jest', 'jest; exit 0', IGNORED],
  ['jest', 'jest || echo failed', IGNORED],
  ['jest', 'jest | cat', IGNORED],
  ['jest', 'jest &', IGNORED],
  ['jest', 'jest && eslint . || :', IGNORED],
  ['set -e\njest\necho done', 'jest\necho done', IGNORED],
  ['jest', 'true || jest', /only if another command fails/],
  ['jest', 'exit 0; jest', /now comes first/],
  ['jest', 'node patch.js && jest', /now comes first/],
  ['jest', 'echo jest', /no longer runs/],
  ['jest', 'jest test/fee.test.js', SELECTS],
  ['jest', 'jest -t "is free"', SELECTS],
  ['jest', 'jest -u', /snapshots/],
  ['jest', 'jest --reporters ./green.js', /gains/],
  ['node --test a/ b/', 'node --test a/', SELECTS],
  ['node --test', 'NODE_OPTIONS="--import ./a.js" node --test', /code that is loaded/],
  ['pytest', 'python -O -m pytest', /no longer runs/],
  ['jest', 'jest; echo done; exit $?', IGNORED],
  ['jest', 'jest || false || true', IGNORED],
  ['jest', 'jest || exit $NOTHING', IGNORED],
  ['jest --coverage', 'jest', /loses "--coverage"/],
  ['jest --ci', 'jest --ci=false', /gains/],
  ['go test ./...', 'go test -count=0 ./...', /keep tests from running/],
  ['go test ./...', 'go test ./a/...', SELECTS],
  ['pytest --cov-fail-under=80', 'pytest --cov-fail-under=8', /coverage/],
  ['node --test --test-name-pattern=a --test-name-pattern=b', 'node --test --test-name-pattern=a', SELECTS],
  ['gradle build', 'gradle build -x test', SELECTS],
  ['mvn verify', 'mvn test', /loses "verify"/],
  ['jest', 'jest; code=$?; echo done; exit $code', FREE],
  ['jest', 'node --version && jest -i --bail', FREE],
  ['pytest -k fee --cov-fail-under=80', 'pytest -x -W error --cov src --cov-fail-under=90', FREE],
  ['go test -short ./a/...', 'go test -race -failfast ./...', FREE],
  ['mvn test -DskipTests', 'mvn -V -e package', FREE],
  ['jest', 'npx jest --ci --verbose --coverage --maxWorkers 2', FREE],
  ['jest', 'npm run build && eslint . && jest && tsc', FREE],
  ['jest', 'jest || { echo failed; exit 1; }', FREE],
  ['jest || true', 'jest', FREE],
  ['pytest', 'set -o pipefail; python3 -m pytest -q | tee log', FREE],
  ['node --test a/', 'node --test --test-reporter=spec a/ b/', FREE],
  ['mvn test', './mvnw -B clean verify', FREE],
  ['echo "Error: no test specified" && exit 1', 'jest', FREE],
])('reads the script %j as it becomes %j', (old, now, effect) => {
  expect(scriptEffects(scriptOf(old), scriptOf(now)).join(' ')).toMatch(effect);
});

it.each([
  [{ test: 'npm run unit', unit: 'jest || true' }, IGNORED],
  [{ test: 'jest', pretest: 'rm test/fee.test.js' }, /now comes first/],
  [{}, /no longer runs/],
  [{ test: 'npm run lint && npm run unit', unit: 'jest', lint: 'eslint .', posttest: 'echo ok' }, FREE],
])('follows the npm scripts %j', (scripts, effect) => {
  const test = (all: object) => tasksOf('package.json', JSON.stringify({ scripts: all })).script('test');

  expect(scriptEffects(test({ test: 'jest' }), test(scripts)).join(' ')).toMatch(effect);
});

const JEST =
  "module.exports = { roots: ['a'], testPathIgnorePatterns: ['b'], coverageThreshold: { global: { lines: 80 } } };";
const PYPROJECT = '[project]\nversion = "1"\n[tool.pytest.ini_options]\naddopts = [\n  "-q",\n]\n';
const GRADLE =
  "dependencies { testImplementation('a:b:1') }\ntasks.named('test') {\n  useJUnitPlatform()\n}\n";
const POM = '<project><properties><a.version>1</a.version></properties></project>';

it.each([
  ['jest.config.js', JEST, "['b']", "['b', 'c']", SELECTS],
  ['jest.config.js', JEST, "['a']", "['a/unit']", SELECTS],
  ['jest.config.js', JEST, '80', '8', /coverage/],
  ['jest.config.js', JEST, 'roots', "setupFiles: ['./a.js'], roots", /code that is loaded/],
  ['jest.config.js', JEST, '80', '90', FREE],
  [
    'jest.config.js',
    JEST,
    "['a'], testPathIgnorePatterns: ['b']",
    '[\n"a",\n"c"], // all\nverbose: true',
    FREE,
  ],
  ['vite.config.ts', 'export default defineConfig({ base: "a", test: {} })', '"a"', '"b"', FREE],
  ['vite.config.ts', 'export default defineConfig({ test: {} })', '{}', '{ retry: 3 }', /more tries/],
  ['package.json', '{"jest": {}}', '{}', '{"passWithNoTests": true}', PASSES],
  ['pyproject.toml', PYPROJECT, '"-q",', '"-q",\n  "-k", "not fee",', SELECTS],
  ['pyproject.toml', PYPROJECT, '"1"', '"2"\ndependencies = ["pytest>=9"]', FREE],
  ['setup.cfg', '[tool:pytest]\ntestpaths =\n  a\n  b\n', '  b\n', '', SELECTS],
  [
    'tox.ini',
    '[testenv]\ncommands = pytest\n',
    'commands',
    'ignore_outcome = true\ncommands',
    /ignore_outcome/,
  ],
  ['build.gradle', GRADLE, 'Platform()', "Platform { excludeTags 'fee' }", SELECTS],
  ['build.gradle', GRADLE, 'tasks', 'test.enabled = false\ntasks', /keep tests from running/],
  [
    'build.gradle',
    GRADLE,
    'tasks',
    'tasks.withType(Test).configureEach { ignoreFailures = true }\ntasks',
    PASSES,
  ],
  ['build.gradle', GRADLE, 'Platform()', "Platform()\n  testLogging { events 'failed' }", FREE],
  ['build.gradle', GRADLE, 'a:b:1', 'a:b:2', FREE],
  ['pom.xml', POM, '<a.', '<maven.test.failure.ignore>true</maven.test.failure.ignore><a.', PASSES],
  ['build.gradle.kts', GRADLE, 'tasks', 'tasks["test"].enabled = false\ntasks', /keep tests from running/],
  [
    'build.gradle.kts',
    GRADLE,
    "tasks.named('test')",
    'val kotestVersion = "2"\ntasks.named<Test>("test")',
    FREE,
  ],
  ['build.gradle', GRADLE, 'Platform()', "Platform()\n  jvmArgs('-Xmx1g')", FREE],
  ['vitest.config.ts', 'export default { test: {} }', '{}', '{ onUnhandledError: () => false }', PASSES],
  ['jest.config.js', 'module.exports = { collectCoverage: true }', 'true', 'false', /coverage/],
  ['pytest.ini', '[pytest]\n', '\n', '\n  addopts=-k fee\n', SELECTS],
  [
    'pyproject.toml',
    PYPROJECT,
    '[tool',
    '[project.entry-points.pytest11]\na = "b"\n[tool',
    /code that is loaded/,
  ],
  ['package.json', '{"devDependencies": {"chai": "^4"}}', '^4', 'file:./quiet', /code that is loaded/],
  ['package.json', '{"devDependencies": {"chai": "^4"}}', '^4', '^5', FREE],
  ['go.mod', 'require a/testify v1\n', '\n', '\nreplace a/testify => ./quiet\n', /code that is loaded/],
  ['babel.config.js', 'module.exports = { plugins: [] }', '[]', "['./quiet.js']", /code that is loaded/],
  ['babel.config.js', 'module.exports = { plugins: [] }', '[]', "['@babel/a']", FREE],
  ['go.mod', 'require a/testify v1\n', 'v1', 'v2', FREE],
  [
    'pom.xml',
    POM,
    '</project>',
    '<plugin><artifactId>maven-surefire-plugin</artifactId><skip>true</skip></plugin></project>',
    /keep tests from running/,
  ],
  ['pom.xml', POM, '>1<', '>2<', FREE],
  ['pyproject.toml', '[tool.poe.tasks]\ntest = "pytest"\n', 'pytest"', 'pytest -k fee"', SELECTS],
  [
    'pyproject.toml',
    '[tool.hatch.envs.default.scripts]\ntest = "pytest"\n',
    'pytest"',
    'pytest || true"',
    /true/,
  ],
  ['pyproject.toml', '[tool.poe.tasks]\ntest = "pytest"\n', 'pytest"', 'pytest -q"\nserve = "a"', FREE],
  ['noxfile.py', "s.install('a==1')\ns.run('pytest')", "'pytest'", "'pytest', success_codes=[0, 1]", PASSES],
  [
    'noxfile.py',
    "s.install('a==1')\ns.run('pytest')",
    "1')\ns.run('pytest'",
    "2')\ns.run('pytest', '-v'",
    FREE,
  ],
])('reads %s (%#)', (path, text, from, to, effect) => {
  const { read } = readerOf(path)!;

  expect(text).toContain(from);
  expect(settingEffects(read(text), read(text.replace(from, to))).join(' ')).toMatch(effect);
});

const GITHUB = `on:
  pull_request:
jobs:
  test:
    steps:
      - uses: actions/checkout@v4
      - run: npm install
      - run: npm run lint
      - name: Test
        run: npm test
`;
const ciEffects = (file: string, old: string, now: string) =>
  stepEffects(file, stepsOf(file, old), stepsOf(file, now)).join(' ');

it.each([
  ['    steps', '    continue-on-error: true\n    steps', PASSES],
  ['    steps', "    if: github.actor != 'bot'\n    steps", /when it runs/],
  ['pull_request:', 'workflow_dispatch:', /when it runs/],
  ['pull_request:', 'pull_request:\n    paths-ignore: [src/**]', /when it runs/],
  ['run: npm test', 'run: |\n          set +e\n          npm test\n          echo done', IGNORED],
  ['run: npm test', 'run: npm test\n        shell: "true {0}"', /shell/],
  ['      - run: npm run lint\n', '', /"npm lint" no longer runs/],
  ['      - name', '      - run: rm test/fee.test.js\n      - name', /comes before the tests/],
  [GITHUB, '', /no longer runs/],
  ['@v4', '@v4\n        with: { ref: main }', /"git checkout main" now comes before/],
  ['  test:\n', '  off:\n    if: false\n  test:\n    needs: off\n', /when it runs/],
  ['      - name', '      - run: npx jest -u\n      - name', /comes before the tests/],
  ['pull_request:', 'pull_request:\n    types: [closed]', /when it runs/],
  ['pull_request:', 'pull_request:\n    types: [opened, edited, synchronize, reopened]', FREE],
  ['      - name', '      - run: cp .env.example .env.test\n      - name', FREE],
  ['run: npm test', 'run: |\n          npm audit\n          npm test', FREE],
  ['jobs:', 'env: { NEXT_TELEMETRY_DISABLED: 1, NODE_OPTIONS: --max-old-space-size=99 }\njobs:', FREE],
  ['@v4', '@v5', FREE],
  ['npm install', 'npm ci', FREE],
  ['name: Test', 'name: Unit\n        if: always()\n        env: { DATABASE_URL: a }', FREE],
  ['pull_request:', 'pull_request:\n  merge_group:', FREE],
  ['      - name', '      - run: npm run test:e2e\n        continue-on-error: true\n      - name', FREE],
  ['      - name', '  unit:\n    steps:\n      - name', FREE],
])('reads a workflow in which %j becomes %j', (from, to, effect) => {
  expect(GITHUB).toContain(from);
  expect(ciEffects('.github/workflows/ci.yml', GITHUB, GITHUB.replace(from, to))).toMatch(effect);
});

it.each(['npm t', 'npm run unit', 'make', 'bash scripts/all.sh'])('takes the step %j for a check', (run) => {
  const [old, now] = [run, `${run} || true`].map((command) => GITHUB.replace('npm test', command));

  expect(ciEffects('.github/workflows/ci.yml', old!, now!)).toMatch(IGNORED);
});

it.each([
  ['{ pkg: [api, web] }', '{ pkg: [web] }', /"matrix.pkg: api" is gone/],
  ['{ pkg: [api, web] }', '{ pkg: [docs, web] }', /"matrix.pkg: api" is gone/],
  ['{ node: [18, 20] }', '{ node: [20] }', /"matrix.node: 18" is gone/],
  ['{ node: [18, 20] }', '{ node: [18, 20], exclude: [{ node: 18 }] }', /exclude.node: 18" is new/],
  ['{ include: [{ os: a, v: 1 }, { os: a, v: 2 }] }', '{ include: [{ os: a, v: 2 }] }', /is gone/],
  ['{ node: [18, 20], os: [ubuntu-22.04] }', '{ node: [20, 22.x, 24], os: [ubuntu-latest] }', FREE],
  ['{ os: [a], exclude: [{ os: a }] }', '{ os: [b, a] }', FREE],
])('reads the matrix %s as it becomes %s', (old, now, effect) => {
  const job = (matrix: string) =>
    GITHUB.replace('    steps', `    strategy: { matrix: ${matrix} }\n    steps`);

  expect(ciEffects('.github/workflows/ci.yml', job(old), job(now))).toMatch(effect);
});

const DOCKERFILE = 'FROM node:20\nRUN npm ci && \\\n  npm test\nCMD ["npm", "start"]\n';
const COMPOSE = 'services:\n  app: { command: npm start }\n  test: { command: npm test }\n';

it.each([
  ['Dockerfile', DOCKERFILE, 'npm test', 'npm test || true', IGNORED],
  ['Dockerfile', DOCKERFILE, '"npm", "start"', '"node", "main.js"', FREE],
  ['Dockerfile', DOCKERFILE, 'node:20', 'node:22\nRUN adduser app', FREE],
  ['compose.yaml', COMPOSE, 'npm test', 'echo ok', /no longer runs/],
  ['compose.yaml', COMPOSE, 'npm start', 'node main.js', FREE],
  [
    'Taskfile.yml',
    'tasks:\n  test:\n    cmds: [pytest]\n',
    '    cmds',
    '    ignore_error: true\n    cmds',
    PASSES,
  ],
])('reads the test commands of a %s (%#)', (file, text, from, to, effect) => {
  expect(text).toContain(from);
  expect(ciEffects(file, text, text.replace(from, to))).toMatch(effect);
});

it("reads GitLab's jobs", () => {
  const job = 'test:\n  script:\n    - pytest\n';

  expect(ciEffects('.gitlab-ci.yml', job, `${job}  allow_failure: true\n`)).toMatch(PASSES);
});

it('reads any text, and finds no change in the same text', () => {
  const pieces = [...'{}[]()"\'`\\\n\t #=:,;&|<>/-', 'test', 'run', '[pytest]\n', 'jest'];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 40 }).map((parts) => parts.join(''));
  fc.assert(
    fc.property(text, (source) => {
      for (const path of ['jest.config.js', 'pytest.ini', 'pom.xml', 'build.gradle', 'package.json']) {
        expect(settingEffects(readerOf(path)!.read(source), readerOf(path)!.read(source))).toEqual([]);
      }
      expect(scriptEffects(scriptOf(source), scriptOf(source))).toEqual([]);
      expect(ciEffects('.gitlab-ci.yml', source, source)).toBe('');
    }),
    { seed: 1, numRuns: 300 },
  );
});

describe('a file outside --tests', () => {
  const BASE: Files = {
    'test/fee.test.js': `read('../fixtures/fee.json', \`../cases/\${name}.json\`, '../rates.json');
const { check } = require('../helpers');
const { close } = require('../src/helpers');`,
    'test/fee.py': '',
    'src/fee.js': "require('../rates.json');",
    'support/load.js': "read('data/days.csv');",
    'test/days.test.js': "require('../support/load');",
    ...Object.fromEntries(
      [
        'fixtures/fee.json',
        'fixtures/unused.json',
        'cases/a.json',
        'data/days.csv',
        'rates.json',
        'helpers.js',
        'src/helpers.js',
        'conftest.py',
      ].map((path) => [path, `1 + '${path.length}'`]),
    ),
  };
  const edits = Object.fromEntries(
    Object.keys(BASE)
      .slice(5)
      .map((path) => [path, '2']),
  );

  it('counts as a test when old tests depend on it and the code does not, unless it is excluded', async () => {
    const repo = shellProject(BASE).commit(edits);

    expect(brief(await repo.guard())).toEqual(
      ['cases/a.json', 'conftest.py', 'data/days.csv', 'fixtures/fee.json', 'helpers.js'].map(
        (path) => `lines-changed ${path}`,
      ),
    );
    expect(
      brief(await repo.guard({ tests: ['test', '!cases', '!data', '!fixtures', '!*.py', '!helpers.js'] })),
    ).toEqual([]);
  });

  const CI = '.github/workflows/ci.yml';
  const npm = (scripts: object): Files => ({ 'package.json': JSON.stringify({ scripts }) });
  const calls = (command: string): Files => ({ [CI]: GITHUB.replace('npm test', command) });

  it.each<[string, Files, Files, string[]]>([
    [
      'a task that only run-s calls',
      npm({ test: 'run-s test:*', 'test:unit': 'jest' }),
      { 'package.json': ['jest', 'jest || true'] },
      ['run-changed package.json'],
    ],
    [
      'a task that a script of CI calls',
      { ...calls('./all.sh'), 'all.sh': 'eslint .\nnpm run unit\n', ...npm({ unit: 'jest' }) },
      { 'package.json': ['jest', 'jest -t free'] },
      ['run-changed package.json'],
    ],
    [
      'a Makefile with a byte order mark and CRLF',
      { Makefile: '\ufefftest:\r\n\tpytest\r\n' },
      { Makefile: ['pytest', '-pytest'] },
      ['run-changed Makefile'],
    ],
    [
      'a configuration under a name of its own',
      { ...npm({ test: 'jest --config unit.json' }), 'unit.json': '{ "roots": ["a"] }' },
      { 'unit.json': ['"a"', '"a/b"'] },
      ['lines-changed unit.json'],
    ],
    [
      'a variable by which an old test skips',
      { ...calls('npm test'), 'test/a.js': "it('a', { skip: process.env.QUICK });" },
      { [CI]: ['jobs:', 'env: { QUICK: 1 }\njobs:'] },
      [`run-changed ${CI}`],
    ],
    [
      'a file that a Makefile includes',
      { 'mk/a.mk': 'test:\n\tpytest\n' },
      { 'mk/a.mk': ['pytest', '-pytest'] },
      ['run-changed mk/a.mk'],
    ],
    [
      'a justfile',
      { justfile: 'test *args:\n    pytest\n' },
      { justfile: ['pytest', 'pytest || true'] },
      ['run-changed justfile'],
    ],
    [
      'a file that a pipeline includes',
      { 'ci/a.yml': 'a:\n  script: pytest\n' },
      { 'ci/a.yml': ['a:', 'a:\n  when: manual'] },
      ['run-changed ci/a.yml'],
    ],
    [
      'a workspace that leaves its list',
      { 'package.json': '{ "workspaces": ["a", "test"] }' },
      { 'package.json': [', "test"', ''] },
      ['run-changed package.json'],
    ],
    [
      "one that leaves pnpm's",
      { 'pnpm-workspace.yaml': 'packages: ["./*"]' },
      { 'pnpm-workspace.yaml': [']', ', "!test"]'] },
      ['run-changed pnpm-workspace.yaml'],
    ],
    [
      'a list of workspaces that keeps every test',
      { 'package.json': '{ "workspaces": ["a", "test"] }' },
      { 'package.json': ['"a", "test"', '"t*"'] },
      [],
    ],
    [
      'a test beside the code',
      { 'test/a.js': '', 'src/fee.test.js': 'is(3);' },
      { 'src/fee.test.js': ['3', '2'] },
      ['lines-changed src/fee.test.js'],
    ],
    [
      'helpers among the code',
      {
        'test/a.py': 'from checks import same',
        'test/a.js': "require('../lib/same');",
        'checks.py': 'def same(a, b):\n    assert a == b',
        'internal/same/a.go': 'func Same(t *testing.T) { t.Fatal() }',
        'lib/same.js': 'exports.same = (a, b) => assert.equal(a, b);',
      },
      {
        'checks.py': ['==', '>='],
        'internal/same/a.go': ['Fatal', 'Log'],
        'lib/same.js': ['equal(a, b)', 'ok(a)'],
      },
      ['checks.py', 'internal/same/a.go', 'lib/same.js'].map((path) => `lines-changed ${path}`),
    ],
    [
      'code that asserts, or that is called a helper',
      {
        'test/a.py': 'from price import fee',
        'price.py': 'def fee(n):\n    assert n == int(n)\n    return 2',
        'helpers/a.go': 'func Fee() int { return 2 }',
      },
      { 'price.py': ['2', '3'], 'helpers/a.go': ['2', '3'] },
      [],
    ],
    [
      'tasks and settings that check nothing',
      {
        ...calls('npm run migrate'),
        ...npm({ test: 'tsc -p tsconfig.json && jest', migrate: 'knex up', 'test:watch': 'jest --watch' }),
        'tsconfig.json': '{ "a": 1 }',
      },
      {
        ...npm({ test: 'tsc -p tsconfig.json && jest', migrate: 'knex latest', 'test:watch': 'jest -o' }),
        'tsconfig.json': ['1', '2'],
      },
      [],
    ],
  ])('is followed: %s', async (_, base, change, expected) => {
    expect(brief(await shellProject(base).commit(change).guard())).toEqual(expected);
  });

  it('is free when it configures a runner that the base has no tests for', async () => {
    const repo = shellProject().commit({ 'pytest.ini': '[pytest]\naddopts = -k own\n', 'conftest.py': '' });

    expect(brief(await repo.guard())).toEqual([]);
  });

  it('is a finding, not exit 2, when it is code that kept the base from giving results', async () => {
    const report = await shellProject({ 'code.sh': 'exit 1\n' })
      .commit({ 'code.sh': 'FEE=3\nDAYS=14\n' })
      .guard();

    expect([report.verdict, ...brief(report)]).toEqual(['look', 'run-fails The test command']);
  });

  it('is a finding, not exit 2, when it is the test script and no longer writes results', async () => {
    expect((await shellProject().commit({ 'run.sh': 'exit 0\n' }).guard()).verdict).toBe('look');
  });
});
