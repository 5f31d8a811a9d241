import { existsSync, symlinkSync } from 'node:fs';
import os from 'node:os';
import { join } from 'node:path';
import { readExperiment } from '../../../src/judge/experiment/read-experiment';
import { judgeExperiment } from '../../../src/judge/judge-experiment';
import { ACCEPTED, folderWith, read, write } from '../../judge/support';
import { ROOT } from '../../support/cli';

const PRIVATE = [
  'home/.netrc',
  'pack/a.yaml',
  'b/app.js',
  'kit/kit.json',
  'kit.conflict.json',
  'e.yaml',
  'out/notes',
];

/** Judges a run whose setup reads each private file, and writes beside its folder. Gives what it printed. */
async function lookAround(isolate: boolean, parent?: string) {
  const dir = folderWith({ 'a/own': 'own', 'tools/jdk': 'shared' }, parent);
  jest.spyOn(os, 'homedir').mockReturnValue(join(dir, 'home'));
  write(dir, Object.fromEntries(PRIVATE.map((path) => [path, 'private'])));
  symlinkSync(join(dir, 'tools'), join(dir, 'home/current'));
  const conflict = { formatVersion: 1, file: '', rule: '', checkId: '', briefSays: '', exampleSays: '' };
  const setup = [...PRIVATE, 'a/own', 'home/current/jdk'].map((path) => `test -s ../${path} && echo ${path}`);
  setup.push(
    `test -e /proc/${process.pid}/environ && echo judge`,
    'touch made ../b/made ../tools/made 2>/dev/null; true',
  );
  const runs = [
    { id: 'a', dir: 'a', setup: setup.join('\n'), share: 'home/current' },
    { id: 'b', dir: 'b' },
  ];
  write(dir, {
    'kit/kit.json': '{"formatVersion":1,"level":"core","protected":[]}',
    'kit.conflict.json': JSON.stringify(conflict),
    'e.yaml': JSON.stringify({ kit: 'kit', defaults: { group: 'g', cmd: 'true' }, runs }),
  });

  const options = {
    out: join(dir, 'out'),
    packs: [join(dir, 'pack')],
    isolate,
    runSuite: async () => ACCEPTED,
  };
  await judgeExperiment(readExperiment(join(dir, 'e.yaml')), options);
  const wrote = ['a', 'b', 'tools'].filter((folder) => existsSync(join(dir, folder, 'made')));
  return { saw: read(dir, 'out/reports/a/setup.log').trim().split('\n'), wrote };
}

it('lets a run see and change everything without --isolate', async () => {
  expect(await lookAround(false)).toEqual({
    saw: [...PRIVATE, 'a/own', 'home/current/jdk', 'judge'],
    wrote: ['a', 'b', 'tools'],
  });
});

it('shows a run only its own folder and what is shared', async () => {
  expect(await lookAround(true)).toEqual({ saw: ['a/own', 'home/current/jdk'], wrote: ['a'] });
});

it('hides each private path by itself, also where no hidden folder holds it', async () => {
  // This package stays readable, so an experiment inside it is hidden by nothing else.
  const { saw, wrote } = await lookAround(true, join(ROOT, '.cache'));
  expect([saw, wrote]).toEqual([['a/own', 'home/current/jdk'], ['a']]);
});
