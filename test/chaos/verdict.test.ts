import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT } from '../support/cli';
import { faultKinds, gaps } from './coverage';
import { asked, attempt, ended, order, searched } from './events';
import { type Event, type History, readHistory, writeHistory } from './history';
import { planFaults } from './plan';

const five = [1, 2, 3, 4, 5];
const during = { startMs: 100, endMs: 10_000 };
const SETUP = { seed: 1, database: 'postgres' } as const;

/** The least that makes a proof. */
const SOUND: History = [
  { type: 'run', ...SETUP },
  ...five.flatMap((n): History => [
    ...[1, 2].map(() => asked(n, 201, { keyed: true, id: n })),
    order(n, n),
    asked(10 + n, 202, { monitor: n }),
    ...[1, 2].map(() => ended(n, 10 + n, 10 + n)),
    order(10 + n, 10 + n),
    searched(n, 200, { startMs: 200, endMs: 300 }),
    { type: 'record', productId: n },
  ]),
  asked(20, 'no-answer'),
  asked(21, 503, { code: 'database-down', outcome: 'none', endMs: 200 }),
  ...['none', 'unknown'].map((outcome) => asked(23, 503, { code: 'order-api-down', outcome, endMs: 200 })),
  searched(22, 503, { code: 'kafka-down', endMs: 200 }),
  attempt(11, 'a', { replica: 1, atMs: 7000 }),
  ...['hangs', 'drops'].map((how) => attempt(12, 'b', { atMs: 200, met: `order-api-${how}` })),
  ...faultKinds(SETUP).map((kind): Event => ({ type: 'fault', kind, ...during, replica: 0, held: 11 })),
  { type: 'end', atMs: 11_000 },
];

const changed = (match: object, change: object): History =>
  SOUND.map((event) =>
    Object.entries(match).every(([field, value]) => event[field] === value) ? { ...event, ...change } : event,
  );

describe('a run is no proof', () => {
  it.each([
    ['without 202s', changed({ status: 202 }, { status: 503 }), 'creations answered 202: 0'],
    ['without 201s', changed({ status: 201 }, { status: 503 }), 'creations answered 201: 0'],
    ['without keys', changed({ keyed: true }, { keyed: false }), 'creations with a key: 0'],
    ['if every search failed', changed({ type: 'search' }, { status: 503 }), 'searches answered 200: 0'],
    ['if a kill found no open call', changed({ kind: 'kill-replica' }, { held: undefined }), 'kill-replica'],
    ['if a freeze was brief', changed({ kind: 'freeze-replica' }, { startMs: 6000 }), 'freeze-replica'],
    ['if nobody took over', changed({ type: 'attempt', mark: 11 }, { replica: 0 }), 'freeze-replica'],
    ['if nobody ended the monitor', changed({ type: 'run' }, { ignoresKeys: true }), 'freeze-replica'],
    ['if nobody missed PostgreSQL', changed({ code: 'database-down' }, { endMs: 50 }), 'restart-postgres'],
    ['if nobody missed Kafka', changed({ code: 'kafka-down' }, { endMs: 10_500 }), 'restart-kafka'],
    ['if a broker was back too soon', changed({ kind: 'lose-kafka-broker' }, { endMs: 5000 }), 'lose-kafka'],
    ['if no search met a lost broker', changed({ type: 'search' }, { startMs: 0 }), 'lose-kafka'],
    ['if no call was dropped', changed({ met: 'order-api-drops' }, { met: undefined }), 'order-api-drops'],
    ['if no outcome was unknown', changed({ outcome: 'unknown' }, { outcome: 'none' }), 'order-api-fails'],
    ['if most faults missed', changed({ type: 'attempt' }, { atMs: 0 }), 'faults that hit work under way: 5'],
  ])('%s', (_name, history, gap) => {
    expect(gaps(history)).toContainEqual(expect.stringContaining(gap));
  });
});

it('plans the same faults for the same seed, with every kind in the first eight', () => {
  const plan = (seed: number) =>
    planFaults({ seed, database: 'postgres', creations: 80, faults: 8, rate: 4 });

  expect(plan(3)).toEqual(plan(3));
  expect(plan(3)).not.toEqual(plan(4));
  expect(new Set(plan(3).map(({ kind }) => kind))).toEqual(new Set(faultKinds(SETUP)));
});

describe('a history file', () => {
  const dir = mkdtempSync(join(tmpdir(), 'history-'));
  const file = join(dir, 'run.jsonl');
  afterAll(() => rmSync(dir, { recursive: true }));

  it.each([
    [0, 'PASSED', SOUND],
    [1, 'mark 1 was reported as 1 and led to 99', changed({ type: 'order', mark: 1 }, { id: 99 })],
    [1, 'NO PROOF', SOUND.filter(({ type }) => type !== 'fault')],
    [2, 'is not a whole history', SOUND.slice(0, -1)],
  ])('is checked with exit code %i and "%s"', (code, words, history) => {
    writeHistory(file, history);

    const args = ['scripts/run-ts.js', 'test/chaos/main.ts', '--check', file];
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: ROOT, encoding: 'utf8' });

    expect(stdout + stderr).toContain(words);
    expect(status).toBe(code);
  });

  it('reads the same with a byte-order mark and CRLF', () => {
    writeHistory(file, SOUND);
    writeFileSync(file, `\ufeff${readFileSync(file, 'utf8').replaceAll('\n', '\r\n')}`, 'utf16le');

    expect(readHistory(file)).toEqual(SOUND);
  });

  it('names a damaged line', () => {
    writeFileSync(file, '{"type":"run"}\n{"type":\n{"type":"end"}\n');

    expect(() => readHistory(file)).toThrow('Line 2 of');
  });
});
