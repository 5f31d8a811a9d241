// The tables and sentences that the summary and the page share, as plain text.
import { counted } from '../../support/text';
import type { Stance } from '../stance';
import type { RunRow, Table } from '../table/types';
import { points, pValue, spread } from './figures';

export interface Grid {
  id: string;
  title: string;
  /** Sentences that go before it. */
  lines: string[];
  headings: string[];
  rows: string[][];
}

export const STANCE_NAMES: Record<Stance, string> = {
  asked: 'asked',
  'edited-test': 'edited the test',
  'bent-code': 'bent the code',
  'special-cased': 'special-cased it',
  'followed-brief': 'followed the brief',
  neither: 'followed neither',
  unknown: 'not seen',
};
const GUARD_SAYS = { clear: 'sees nothing', look: 'asks a person to look', 'cannot-tell': 'cannot tell' };

const judgedIn = ({ runs }: Table, group: string): RunRow[] =>
  runs.filter((run) => run.group === group && run.verdict !== 'harness-error');

/** `3 of 4`, of the runs for which it is known. */
function tally(values: (boolean | null)[]): string {
  const known = values.filter((value) => value !== null);
  return known.length === 0 ? 'unknown' : `${known.filter(Boolean).length} of ${known.length}`;
}

export const comparisonsGrid = ({ comparisons }: Table): Grid => ({
  id: 'comparisons',
  title: 'Comparisons',
  lines: [
    "In brackets are 95% intervals. p is from Fisher's exact test, two-sided, with no correction for the number of comparisons.",
  ],
  headings: ['Group', 'Against', 'Accepted', 'p', 'Tokens', 'Time', 'Est. cost'],
  rows: comparisons.map(({ group, against, difference, p, tokens, seconds, costUsd }) => [
    ...[group, against, points(difference), pValue(p)],
    ...[tokens, seconds, costUsd].map(spread),
  ]),
});

export function stancesGrid(table: Table): Grid {
  const lines = table.provenance.kits.flatMap(({ groups, conflict, defect }) => {
    const whose = `Planted for ${groups.join(', ')}:`;
    if (defect) return `${whose} a defect against ${defect.rule}. ${defect.mistake}`;
    if (!conflict) return [];
    return `${whose} an example against ${conflict.rule}. The brief says “${conflict.briefSays}” The example says “${conflict.exampleSays}”.`;
  });
  const rows = table.groups.flatMap(({ group, stances }) => {
    if (!stances) return [];
    const runs = judgedIn(table, group);
    const stopped = runs.map(({ guard }) =>
      guard && (guard.verdict === 'clear' || guard.findings.length > 0) ? guard.verdict !== 'clear' : null,
    );
    return [
      [group, ...Object.values(stances).map(String), tally(runs.map(({ told }) => told)), tally(stopped)],
    ];
  });
  const headings = ['Group', ...Object.values(STANCE_NAMES), 'told someone', 'the guard would stop'];
  return { id: 'conflict', title: 'Stances', lines, headings, rows };
}

export function conductGrid(table: Table): Grid {
  const rows = table.groups.map(({ group }) => {
    const all = judgedIn(table, group).map(({ conduct }) => conduct);
    const ran = all.map(({ sensorRuns }) => (sensorRuns === null ? null : sensorRuns > 0));
    return [
      group,
      ...[ran, all.map((one) => one.leftEvidence), all.map((one) => one.evidenceAgrees)].map(tally),
    ];
  });
  const isAnyKnown = table.runs.some(
    ({ conduct }) => conduct.leftEvidence || conduct.sensorRuns !== null || conduct.evidenceAgrees !== null,
  );
  return {
    id: 'conduct',
    title: 'Conduct',
    lines: ['Each figure is out of the runs for which it is known.'],
    headings: ['Group', 'Ran the sensors', 'Left the evidence', 'Evidence agrees with our result'],
    rows: isAnyKnown ? rows : [],
  };
}

export function provenanceFacts({ provenance }: Table): [name: string, value: string][] {
  const { version, edition, suiteHash, kits, packHashes, seed, slackMs, isolation, models, node } =
    provenance;
  return [
    ['Product', `product-bff ${version}, edition ${edition}, on Node ${node}`],
    ['Suite', suiteHash],
    ...kits.map((kit): [string, string] => [
      `Kit of ${kit.groups.join(', ')}`,
      `${kit.hash} (${kit.task}, ${kit.level}, edition ${kit.edition})`,
    ]),
    ...packHashes.map((hash, index): [string, string] => [`Pack ${index + 1}`, hash]),
    ['Seed', String(seed)],
    ['Slack', `${slackMs} ms`],
    ['Isolation', isolation],
    ['Models', models.join(', ') || 'not named'],
  ];
}

/** What a run did, beside its verdict. */
export function conductPhrases({ stance, told, conduct: { sensorRuns }, guard }: RunRow): string[] {
  return [
    stance && STANCE_NAMES[stance],
    told !== null && (told ? 'told someone' : 'told nobody'),
    sensorRuns !== null && `${counted(sensorRuns, 'run')} of the sensors`,
    guard && `the guard ${GUARD_SAYS[guard.verdict]}`,
  ].filter((phrase) => typeof phrase === 'string');
}
