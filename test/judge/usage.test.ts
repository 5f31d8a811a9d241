import { join } from 'node:path';
import { readExperiment } from '../../src/judge/experiment/read-experiment';
import { folderWith } from './support';

const PRICES =
  'prices: { small: { input: 1, cachedInput: 0.1, cacheWrite: 2, output: 10 }, bare: { input: 1, output: 10 } }';

function usageFrom(log: string | Buffer | object[], run = 'model: small', usage = '"{dir}/log"') {
  const dir = folderWith({
    'run/log': Array.isArray(log) ? log.map((line) => JSON.stringify(line)).join('\n') : log,
    'e.yaml': `${PRICES}\nruns: [{ id: a, group: g, dir: run, cmd: c, usage: ${usage}, ${run} }]`,
  });
  return readExperiment(join(dir, 'e.yaml')).runs[0].usage;
}

describe('Codex', () => {
  const thread = (thread_id: string) => ({ type: 'thread.started', thread_id });
  const turn = (millions: number) => [
    { type: 'turn.started' },
    {
      type: 'turn.completed',
      usage: {
        input_tokens: millions * 1_000_000,
        cached_input_tokens: millions * 900_000,
        output_tokens: millions * 10_000,
        reasoning_output_tokens: millions * 4000,
      },
    },
  ];

  it('counts cached and reasoning tokens once, and prices cached ones as such', () => {
    expect(usageFrom([thread('a'), ...turn(1)])).toEqual({
      tokens: 1_010_000,
      seconds: null,
      costUsd: expect.closeTo(0.1 + 0.09 + 0.1, 9),
      costSource: 'prices',
    });
  });

  it("takes a thread's last running total, and adds threads", () => {
    const log = [thread('a'), ...turn(1), thread('b'), ...turn(2), thread('a'), ...turn(3)];
    expect(usageFrom(log).tokens).toBe(5 * 1_010_000);
  });

  it('adds a total that started again', () => {
    expect(usageFrom([thread('a'), ...turn(3), thread('a'), ...turn(1)]).tokens).toBe(4 * 1_010_000);
  });

  it.each([
    ['no model', [thread('a'), ...turn(1)], '', /names no model/],
    ['no price for cached tokens', [thread('a'), ...turn(1)], 'model: bare', /no cachedInput price/],
    ['a last turn cut off', [thread('a'), ...turn(1), { type: 'turn.started' }], 'model: small', /no totals/],
    ['an empty log', [], 'model: small', /no totals/],
  ])('leaves the cost unknown with %s', (_, log, run, note) => {
    expect(usageFrom(log, run)).toMatchObject({ costUsd: null, note: expect.stringMatching(note) });
  });

  it('reads UTF-16 with stderr mixed in, and lets stated figures win', () => {
    const text = `\uFEFFReading prompt\r\n${turn(1)
      .map((line) => JSON.stringify(line))
      .join('\r\n')}\r\n{"cut`;
    const usage = usageFrom(Buffer.from(text, 'utf16le'), '', '{ log: run/log, seconds: 9, costUsd: 0 }');
    expect(usage).toEqual({ tokens: 1_010_000, seconds: 9, costUsd: 0, costSource: 'stated' });
  });
});

describe('Claude Code', () => {
  const used = (scale: number) => ({
    inputTokens: 1000 * scale,
    cacheReadInputTokens: 1_000_000 * scale,
    cacheCreationInputTokens: 50_000 * scale,
    outputTokens: 10_000 * scale,
  });
  const result = (scale: number, modelUsage: object = { 'small-20260101': used(scale) }) => ({
    type: 'result',
    session_id: 's',
    duration_ms: 60_000,
    total_cost_usd: 7 * scale,
    usage: { input_tokens: scale, output_tokens: scale },
    modelUsage,
  });
  const said = { type: 'assistant', message: { id: 'm', usage: { input_tokens: 99, output_tokens: 99 } } };

  it("adds cached tokens to the input, and prefers the file's prices to the log's estimate", () => {
    expect(usageFrom(JSON.stringify(result(1), null, 2), '')).toEqual({
      tokens: 1_061_000,
      seconds: 60,
      costUsd: expect.closeTo(0.001 + 0.1 + 0.1 + 0.1, 9),
      costSource: 'prices',
    });
  });

  it('takes the last running total of a stream, whatever a crash reports after it', () => {
    const log = [said, said, result(1), said, result(2), result(0)];
    expect(usageFrom(log).tokens).toBe(2 * 1_061_000);
    expect(usageFrom(JSON.stringify(log)).tokens).toBe(2 * 1_061_000);
  });

  it("falls back on the log's estimate if a subagent's model has no price", () => {
    const usage = usageFrom([result(1, { small: used(1), other: used(1) })]);
    expect(usage).toMatchObject({ tokens: 2 * 1_061_000, costUsd: 7, costSource: 'log' });
  });

  it.each([[[said]], [[result(0)]], [[result(1), said]]])(
    'knows no cost without a last total (%#)',
    (log) => {
      expect(usageFrom(log)).toMatchObject({ tokens: null, costUsd: null });
    },
  );

  it('refuses a negative amount, and a file that is no log', () => {
    expect(() => usageFrom([result(-1)])).toThrow(/e.yaml:2: usage: .*expected an amount of 0 or more/);
    expect(() => usageFrom('tokens used: 5')).toThrow(/e.yaml:2: usage: .* is not the output of/);
  });
});
