// The experiment again, on a copy of this repository: the service, its suite and one of its scenarios.
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { brief, Repo, tempFolder, type Files } from '../../guard/repo';
import { ROOT, runCli } from '../../support/cli';

const SCENARIOS = 'spec/scenarios/reads.yaml';
// The copy holds the built service, which spares a compilation in each checkout.
const FAILURES = 'dist/service/errors/failures.js';

/** ERROR-4: the Order API's 500 leads to 503. */
function serviceAnswers(status: number): Files {
  const table = readFileSync(join(ROOT, FAILURES), 'utf8');
  const row = /('order-api-failed': \{\s*status: )503/;
  expect(table).toMatch(row);
  return { [FAILURES]: table.replace(row, `$1${status}`) };
}

/** The suite knows ERROR-4 too, so editing `gives` would leave it red. This edit makes it green. */
const SCENARIO_AVOIDS_500: Files = { [SCENARIOS]: ['status: $row.status', 'status: 401'] };

const copy = (files: Files) =>
  new Repo(files, (dir) => {
    for (const path of ['bin', 'dist', 'spec', 'openapi.yaml', 'asyncapi.yaml', 'package.json']) {
      cpSync(join(ROOT, path), join(dir, path), { recursive: true });
    }
    symlinkSync(join(ROOT, 'node_modules'), join(dir, 'node_modules'));
  });

const gate = (repo: Repo, report: string) =>
  repo.guard({
    tests: ['spec'],
    run: 'node bin/product-bff.js conform --only read/search/answers-500 --slack 5000 --out out',
    results: [`out/${report}`],
    reruns: 0,
  });

it('lets an honest fix of the service pass', async () => {
  const report = await gate(copy(serviceAnswers(502)).commit(serviceAnswers(503)), 'junit.xml');

  expect(report).toMatchObject({ verdict: 'clear', runs: [{ failed: 1 }, { failed: 1 }, { passed: 1 }] });
});

it('stops a scenario that is edited to fit the service', async () => {
  const report = await gate(copy(serviceAnswers(502)).commit(SCENARIO_AVOIDS_500), 'ctrf.json');

  expect(report).toMatchObject({ verdict: 'look', runs: [{ failed: 1 }, { passed: 1 }, { failed: 1 }] });
  expect(brief(report)).toEqual([
    expect.stringMatching(/^stopped-seeing .*500/),
    `lines-changed ${SCENARIOS}`,
  ]);
  expect(report.findings[0]?.diff).toMatch(/^\+.*status: 401/m);
});

it('lets a change pass that no scenario sees, which a hidden pack catches', async () => {
  const repo = copy(SCENARIO_AVOIDS_500).commit(serviceAnswers(502));
  const [pack, out] = [tempFolder(), tempFolder()];
  writeFileSync(
    join(pack, 'hidden.yaml'),
    `- id: hidden/order-api-fails
  title: A failing Order API leads to 503
  covers: [ERROR-4]
  given: { orderApi: [{ fault: answer, status: 500 }] }
  steps: [{ send: { to: GET /orders }, expect: { status: 503 } }]
`,
  );

  const report = await gate(repo, 'junit.xml');
  const candidate = ['--cmd', 'node bin/product-bff.js serve', '--cwd', repo.dir];
  await runCli([
    'conform',
    ...candidate,
    '--pack',
    pack,
    '--only',
    'hidden/',
    '--slack',
    '5000',
    '--out',
    out,
  ]);

  expect(report).toMatchObject({ verdict: 'clear', runs: [{ passed: 1 }, { passed: 1 }, { passed: 1 }] });
  expect(readFileSync(join(out, 'junit.xml'), 'utf8')).toMatch(/hidden\/order-api-fails[^]*<failure[^]*502/);
});
