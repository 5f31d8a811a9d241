import { consoleSummary } from '../../src/judge/reports/console';
import { runsCsv } from '../../src/judge/reports/csv';
import { percent } from '../../src/judge/reports/figures';
import { summaryMarkdown } from '../../src/judge/reports/markdown';
import { setupFailed } from '../../src/judge/judgement';
import { ACCEPTED, aJudged, aTable, awkwardTable, BROKEN, published, REJECTED, tenRuns } from './support';

describe('the figures', () => {
  const table = aTable(published(), { baseline: 'bare' });
  const [bare, harness] = table.groups;

  it('give the published costs per accepted run', () => {
    expect(table.groups.map((group) => group.costPerAcceptedUsd?.toFixed(3))).toEqual([
      '0.287',
      '0.273',
      '0.406',
    ]);
    expect(summaryMarkdown(table)).toMatch(/\$0\.287 \|\n.*\$0\.273 \|\n.*\$0\.406 \|/);
  });

  it("have Wilson's interval", () => {
    expect(bare.interval).toEqual({ low: expect.closeTo(0.1078, 4), high: expect.closeTo(0.6032, 4) });
    expect(harness.interval).toEqual({ low: expect.closeTo(0.7225, 4), high: 1 });
    expect(consoleSummary(table, 'out')).toContain('3 of 10 accepted, interval 11% to 60%');
  });

  it('have pass@k and pass^k, drawn without replacement', () => {
    expect(bare.passAtK).toMatchObject({
      1: expect.closeTo(0.3, 9),
      3: expect.closeTo(1 - 35 / 120, 9),
      8: 1,
    });
    expect(bare.passAllK).toMatchObject({ 3: expect.closeTo(1 / 120, 9), 4: 0 });
  });

  it('compare a group with the baseline', () => {
    expect(harness.toBaseline).toMatchObject({
      acceptedShare: expect.closeTo(10 / 3),
      meanTokens: expect.closeTo(273 / 86),
      costPerAcceptedUsd: expect.closeTo(0.952),
    });
  });

  it('count one defect once', () => {
    expect(table.causes).toMatchObject([{ consequences: ['no monitor to poll'], runs: { length: 7 } }]);
  });

  it('leave a harness error out of everything', () => {
    const [group] = aTable([...tenRuns('bare', 3, 0.086), aJudged('x', 'bare', BROKEN)]).groups;
    expect(group).toEqual({ ...bare, toBaseline: null, verdicts: { ...bare.verdicts, 'harness-error': 1 } });
  });

  it('count a run that never started as passing no check', () => {
    const [group] = aTable([aJudged('a', 'g', ACCEPTED), aJudged('b', 'g', setupFailed('no'))]).groups;
    expect(group.checksPassedShare).toBe(0.5);
  });

  it('are null, never 0, where they are unknown', () => {
    const runs = [
      ...tenRuns('none accepted', 0, 1),
      ...tenRuns('unknown', 5, null),
      ...[aJudged('a', 'partly', ACCEPTED, 1), aJudged('b', 'partly', REJECTED)],
      aJudged('c', 'unjudged', BROKEN, 1),
    ];
    const unknowns = aTable(runs, { baseline: 'none accepted' });
    expect(unknowns.groups).toMatchObject([
      { meanCostUsd: 1, costPerAcceptedUsd: null },
      { meanCostUsd: null, costPerAcceptedUsd: null, meanTokens: null, toBaseline: { acceptedShare: null } },
      { meanCostUsd: null, costPerAcceptedUsd: null, runsWithKnownCost: 1 },
      { runs: 0, meanCostUsd: null, acceptedShare: null, interval: null, checksPassedShare: null },
    ]);
    expect(summaryMarkdown(unknowns)).not.toMatch(/NaN|Infinity|undefined|null|\$0\.000/);
  });

  it('never round a share to all or none', () => {
    expect([0, 0.001, 0.999, 1].map(percent)).toEqual(['0%', '<1%', '>99%', '100%']);
  });
});

describe("a user's text stays text", () => {
  const table = awkwardTable();

  it('in a spreadsheet', () => {
    const lines = runsCsv(table).trimEnd().split('\n');
    expect(lines).toHaveLength(3);
    expect(lines[1]).toMatch(/^"'=1\+1;'@x <img .* ""\.\.\/\.\.\/x""\\x1b\[2J # h","'=1/);
  });

  it('in Markdown', () => {
    const outsideCode = summaryMarkdown(table).replace(/^````\w+\n[^]*?^````$/gm, '');
    expect(outsideCode).not.toMatch(/<img|[^\\]\]\(http|^# h|[^\\]`/m);
    const rows = outsideCode
      .split('## Runs')[1]
      .split('\n')
      .filter((line) => line.startsWith('|'));
    expect(rows.map((row) => row.split(/(?<!\\)\|/).length)).toEqual([8, 8, 8, 8]);
  });

  it('on a terminal', () => {
    expect(consoleSummary(table, 'out')).not.toContain('\u001b[2J');
  });
});
