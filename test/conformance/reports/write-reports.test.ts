import {
  copyFileSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeReports } from '../../../src/conformance/reports/write-reports';
import { aCheck, aRun, AWKWARD, mixedRun, runSaying } from './runs';

let dir: string;
const at = (path: string) => join(dir, path);
const read = (path: string) => readFileSync(at(path), 'utf8');

beforeEach(() => (dir = mkdtempSync(join(tmpdir(), 'reports-'))));
afterEach(() => rmSync(dir, { recursive: true }));

it('writes every report into a new folder, with evidence where CTRF says it is', async () => {
  const run = mixedRun();

  await writeReports(run, at('a/b'));

  expect(readdirSync(at('a/b')).sort().join(' ')).toBe(
    'coverage.json ctrf.json evidence junit.xml report.html result.json',
  );
  const { tests } = JSON.parse(read('a/b/ctrf.json')).results;
  expect(tests.map(({ attachments }) => JSON.parse(read(`a/b/${attachments[0].path}`)))).toMatchObject(
    run.checks,
  );
});

it('stores the result without loss, and without a raw control character', async () => {
  const run = runSaying(AWKWARD);

  await writeReports(run, dir);

  expect(JSON.parse(read('result.json'))).toEqual({ formatVersion: 1, ...run });
  expect(read('result.json').replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
});

it('gives every id a safe file of its own', async () => {
  const ids = [
    'a/b',
    'a.b',
    'A/B',
    'a-b',
    '../up',
    'a\\b',
    'con',
    'nul/x',
    '',
    '本',
    'x'.repeat(400),
    'x'.repeat(401),
  ];

  await writeReports(aRun(ids.map((id) => aCheck(id))), dir);

  const names = readdirSync(at('evidence'));
  expect(names.map((name) => JSON.parse(read(`evidence/${name}`)).id).sort()).toEqual(ids.sort());
  for (const name of names) expect(name).toMatch(/^(?!con\.|nul\.)[a-z0-9_][a-z0-9_.-]{0,120}$/);
});

it("removes an earlier run's evidence, and nothing of the user's", async () => {
  await writeReports(aRun([aCheck('old/one'), aCheck('Old two')]), dir);
  copyFileSync(at('evidence/old.one.json'), at('evidence/kept.json'));
  writeFileSync(at('evidence/mine.json'), '{"id":"mine"}');
  writeFileSync(at('evidence/broken.json'), '{');
  writeFileSync(at('notes.txt'), 'mine');
  rmSync(at('report.html'));
  symlinkSync(at('notes.txt'), at('report.html'));

  await writeReports(aRun([aCheck('new/one')]), dir);

  expect(readdirSync(at('evidence')).sort()).toEqual([
    'broken.json',
    'kept.json',
    'mine.json',
    'new.one.json',
  ]);
  expect(read('notes.txt')).toBe('mine');
});

it('names the folder that it cannot write to', async () => {
  writeFileSync(at('file'), '');

  await expect(writeReports(mixedRun(), at('file'))).rejects.toThrow(
    `Cannot write the reports to ${at('file')}`,
  );
});
