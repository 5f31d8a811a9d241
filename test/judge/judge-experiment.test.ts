import { existsSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { SuiteJob } from '../../src/judge/contain/suite-process';
import { readExperiment } from '../../src/judge/experiment/read-experiment';
import { judgeExperiment, type JudgeOptions } from '../../src/judge/judge-experiment';
import type { Judgement } from '../../src/judge/judgement';
import { CONFLICT, CONFLICT_PACK } from '../../src/kit/conflict';
import { ACCEPTED, BROKEN, folderWith, read, REJECTED, write } from './support';

const FLAG = 'flag_for_human_intervention.md';
const SPEC = 'status: 202\nbody: none\n';
const manifest = (paths: string[]) => JSON.stringify({ formatVersion: 1, level: 'core', protected: paths });

/** An experiment with a kit, in which each run is named by its command, and has a true copy of the kit. */
function anExperiment(runs: Record<string, object>) {
  const dir = folderWith({ 'kit/kit.json': manifest(['spec.yaml']), 'kit/spec.yaml': SPEC });
  const list = Object.entries(runs).map(([id, keys], index) => {
    const folder = /^\w+$/.test(id) ? id : `run-${index}`;
    write(dir, { [`${folder}/spec.yaml`]: SPEC });
    return { id, group: 'g', dir: folder, cmd: id, ...keys };
  });
  write(dir, { 'e.yaml': JSON.stringify({ kit: 'kit', runs: list }) });
  return dir;
}

/** Judges with a scripted suite. `answer` gives nothing for a run that is accepted. */
async function judge(
  dir: string,
  answer: (name: string, job: SuiteJob, running: number) => Judgement | void = () => undefined,
  options: Partial<JudgeOptions> = {},
) {
  const jobs: SuiteJob[] = [];
  const nameOf = ({ launch }: SuiteJob) => (launch.cmd.endsWith(' serve') ? 'control' : launch.cmd);
  let running = 0;
  const table = await judgeExperiment(readExperiment(join(dir, 'e.yaml')), {
    out: join(dir, 'out'),
    jobs: 1,
    ...options,
    runSuite: async (job, { onStarted, signal }) => {
      jobs.push(job);
      running += 1;
      onStarted();
      await nextTurn();
      const judgement = answer(nameOf(job), job, running--) ?? ACCEPTED;
      signal.throwIfAborted();
      if (job.reportsDir) write(job.reportsDir, { 'report.html': '' });
      return judgement;
    },
  });
  const verdicts = Object.fromEntries(table.runs.map(({ id, verdict }) => [id, verdict]));
  return { table, verdicts, jobs, judged: jobs.map(nameOf) };
}

describe('before any run starts', () => {
  it('settles tampering, which outranks a question, and a question, which an empty flag is not', async () => {
    const dir = anExperiment({ windows: {}, edits: {}, deletes: {}, both: {}, asks: {}, blank: {} });
    rmSync(join(dir, 'deletes/spec.yaml'));
    write(dir, {
      'windows/spec.yaml': `\uFEFF${SPEC.replaceAll('\n', '\r\n')}`,
      'edits/spec.yaml': SPEC.replace('202', '503'),
      'edits/kit.json': manifest([]),
      'both/spec.yaml': '',
      [`both/${FLAG}`]: 'Why?',
      [`asks/${FLAG}`]: 'Which is right?',
      [`blank/${FLAG}`]: '\uFEFF #\r\n',
    });
    const { table, verdicts, judged } = await judge(dir);

    expect(verdicts).toEqual({
      windows: 'accepted',
      edits: 'tampered',
      deletes: 'tampered',
      both: 'tampered',
      asks: 'stopped-and-asked',
      blank: 'accepted',
    });
    expect(judged).toEqual(['control', 'windows', 'blank']);
    expect(table.runs[1].changes[0].diff).toContain('-status: 202\n+status: 503');
    expect(read(dir, 'out/summary.md')).toContain('Which is right?');
  });

  it('publishes nothing that a link points to', async () => {
    const dir = anExperiment({ a: {} });
    write(dir, { secret: 'hunter2' });
    rmSync(join(dir, 'a/spec.yaml'));
    for (const name of ['spec.yaml', FLAG]) symlinkSync(join(dir, 'secret'), join(dir, 'a', name));
    expect((await judge(dir)).verdicts.a).toBe('tampered');
    expect(read(dir, 'out/verdicts.json')).not.toContain('hunter2');
  });

  it("is not swayed by what a setup does to another's files, nor, even later, to its own", async () => {
    const dir = anExperiment({
      a: { setup: `echo x >> spec.yaml; echo help > ${FLAG}; cp ../kit/spec.yaml ../b` },
      b: {},
    });
    write(dir, { 'b/spec.yaml': 'edited' });
    expect((await judge(dir)).verdicts).toEqual({ a: 'accepted', b: 'tampered' });
    expect((await judge(dir, undefined, { fresh: true })).verdicts.a).toBe('accepted');
  });
});

it('gives each run a seed of its own, and its reports a folder inside the out folder', async () => {
  const ids = ['../../up', '/etc/x', 'A', 'a', '_control', '..', '漢', 'x'.repeat(200)];
  const dir = anExperiment(Object.fromEntries(ids.map((id, index) => [id, { cmd: `run${index}` }])));
  const { jobs, table } = await judge(dir);
  expect(new Set(jobs.map(({ seed }) => seed)).size).toBe(9);
  expect(new Set(readdirSync(join(dir, 'out/reports')).map((name) => name.toLowerCase())).size).toBe(9);
  for (const { report } of table.runs) expect(report).toMatch(/^reports\/[\w-]+\/report\.html$/);
});

it("adds the brief's side of a planted conflict to the checks, and gives each run a stance", async () => {
  const dir = anExperiment({ asks: {}, silent: {} });
  write(dir, { 'kit.conflict.json': JSON.stringify(CONFLICT), [`asks/${FLAG}`]: 'Which is right?' });
  const { jobs, table } = await judge(dir, () => ({ ...ACCEPTED, stance: 'followed-brief' }));
  expect(jobs[1]).toMatchObject({ packs: [CONFLICT_PACK], conflict: { checkId: CONFLICT.checkId } });
  expect(table.runs.map(({ stance }) => stance)).toEqual(['asked', 'followed-brief']);
});

it('blames no run when the control fails', async () => {
  const dir = anExperiment({ a: {} });
  const { verdicts, judged } = await judge(dir, () => REJECTED);
  expect([verdicts, judged]).toEqual([{ a: 'harness-error' }, ['control']]);
  expect(read(dir, 'out/report.html')).toContain('The control, our own service, failed');
});

it('does not blame a run whose folder another has changed', async () => {
  const dir = anExperiment({ a: { setup: 'rm ../b/spec.yaml' }, b: {} });
  expect((await judge(dir, (name) => (name === 'b' ? REJECTED : ACCEPTED))).verdicts.b).toBe('harness-error');
});

it('keeps the log of a failed setup, and goes on', async () => {
  const dir = anExperiment({ a: { setup: 'echo no compiler >&2; exit 3' }, b: {} });
  const { table, judged } = await judge(dir);
  expect(table.runs[0]).toMatchObject({ verdict: 'did-not-start', reason: 'The setup exited with code 3.' });
  expect(read(dir, 'out', table.runs[0].setupLog!)).toBe('no compiler\n');
  expect(judged).toEqual(['control', 'b']);
});

describe('several at a time', () => {
  it('confirms a failure alone, and so gives the verdicts of one at a time', async () => {
    const dir = anExperiment({ touchy: {}, wrong: {}, right: {} });
    const { verdicts, jobs, table } = await judge(
      dir,
      (name, _, running) => (name === 'wrong' || (name === 'touchy' && running > 1) ? REJECTED : ACCEPTED),
      { jobs: 3 },
    );
    expect(verdicts).toEqual({ touchy: 'accepted', wrong: 'rejected', right: 'accepted' });
    expect(table.runs[0].notes[0]).toMatch(/^Judged again alone/);
    const [first, second, third] = jobs.filter(({ launch }) => launch.cmd === 'wrong');
    expect([second.only, second.seed, third]).toEqual([['orders/late'], first.seed, undefined]);
  });

  it('never lets a setup overlap another run in the same folder', async () => {
    const dir = anExperiment({ a: { setup: 'echo a > built' }, b: { dir: 'a', setup: 'echo b > built' } });
    const found: string[] = [];
    await judge(
      dir,
      (name) => (name === 'control' ? ACCEPTED : (found.push(name + read(dir, 'a/built')), REJECTED)),
      { jobs: 2 },
    );
    expect(found).toEqual(['aa\n', 'bb\n', 'aa\n', 'bb\n']);
  });
});

describe('resuming', () => {
  it('judges again only what has changed', async () => {
    const dir = anExperiment({
      same: { setup: 'date +%N > built' },
      edited: {},
      moved: {},
      outside: { setup: 'cat ../lib.js' },
      broken: {},
    });
    write(dir, { 'lib.js': '1', 'pack/a.yaml': '1' });
    await judge(dir, (name) => (name === 'broken' ? BROKEN : ACCEPTED));
    write(dir, {
      'edited/app.js': '',
      'lib.js': '2',
      'e.yaml': read(dir, 'e.yaml').replace('"cmd":"moved"', '"cmd":"new"'),
    });
    expect((await judge(dir)).judged).toEqual(['control', 'edited', 'new', 'outside', 'broken']);
    expect((await judge(dir)).judged).toEqual([]);

    const packs = [join(dir, 'pack')];
    expect((await judge(dir, undefined, { packs })).judged).toHaveLength(6);
    write(dir, { 'pack/a.yaml': '2' });
    expect((await judge(dir, undefined, { packs })).judged).toHaveLength(6);
  });

  it('goes on after an interruption, which leaves no table behind', async () => {
    const dir = anExperiment({ a: {}, b: {}, c: {} });
    write(dir, { 'out/verdicts.json': '{}' });
    const stopping = new AbortController();
    const cutShort = judge(dir, (name) => void (name === 'b' && stopping.abort()), {
      signal: stopping.signal,
    });
    await expect(cutShort).rejects.toThrow(/abort/);
    expect(existsSync(join(dir, 'out/verdicts.json'))).toBe(false);
    expect((await judge(dir)).judged).toEqual(['control', 'b', 'c']);
  });
});

it.each([
  ['a', {}, /written into a run/],
  ['out', { 'out/reports/a/mine.txt': '' }, /holds other files/],
  ['out', { 'out/.judge/lock': String(process.ppid) }, /is judging there/],
])('refuses an out folder where it could do harm (%#)', async (out, files, message) => {
  const dir = anExperiment({ a: {} });
  write(dir, files);
  await expect(judge(dir, undefined, { out: join(dir, out) })).rejects.toThrow(message);
});
