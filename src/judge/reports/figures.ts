import { counted, oneLine } from '../../support/text';
import { VERDICTS } from '../judgement';
import type { Estimate } from '../table/statistics';
import type { Comparison, GroupRow, Ratios, Table } from '../table/types';

// How the console, the summary and the page say the same figures.

type Format = (value: number | null) => string;

const orUnknown =
  (format: (value: number) => string): Format =>
  (value) =>
    value === null ? 'unknown' : format(value);
const digits = (value: number, options: Intl.NumberFormatOptions): string =>
  value.toLocaleString('en-US', options);

/** Never rounded to all or to none, which would say something else. */
export const percent = orUnknown((share) => {
  if (share > 0 && share < 0.005) return '<1%';
  return share < 1 && share >= 0.995 ? '>99%' : `${Math.round(share * 100)}%`;
});
export const dollars = orUnknown((usd) => {
  const places = usd < 10 ? 3 : 2;
  if (usd > 0 && usd < 0.001) return `$${digits(usd, { maximumSignificantDigits: 2 })}`;
  return `$${digits(usd, { minimumFractionDigits: places, maximumFractionDigits: places })}`;
});
export const whole = orUnknown((count) => digits(count, { maximumFractionDigits: 0 }));
export const seconds = orUnknown((value) => `${whole(value)} s`);
const times = (ratio?: number | null): string => (typeof ratio === 'number' ? `${ratio.toFixed(2)}×` : 'n/a');

export const acceptedOf = ({ accepted, runs }: GroupRow): string => `${accepted} of ${runs}`;
export const intervalOf = ({ interval }: GroupRow): string =>
  interval ? `${percent(interval.low)} to ${percent(interval.high)}` : 'unknown';

function costPerAccepted({ runs, accepted, costPerAcceptedUsd }: GroupRow): string {
  return runs > 0 && accepted === 0 ? 'none accepted' : dollars(costPerAcceptedUsd);
}

export interface Column {
  heading: string;
  value: (group: GroupRow) => string;
  ratio?: (comparison: Comparison) => string;
}

export function columnsOf({ k }: Table): Column[] {
  const column = (heading: string, value: Column['value'], key: keyof Ratios): Column => {
    return { heading, value, ratio: ({ ratios }) => times(ratios[key]) };
  };
  const atK = (shares: GroupRow['passAtK']): string => (k in shares ? percent(shares[k] ?? null) : 'n/a');
  return [
    column('Accepted', acceptedOf, 'acceptedShare'),
    { heading: '95% interval', value: intervalOf },
    column(`pass@${k}`, (group) => atK(group.passAtK), 'passAtK'),
    column(`pass^${k}`, (group) => atK(group.passAllK), 'passAllK'),
    column('Checks passed', (group) => percent(group.checksPassedShare), 'checksPassedShare'),
    column('Mean tokens', (group) => whole(group.meanTokens), 'meanTokens'),
    column('Mean time', (group) => seconds(group.meanSeconds), 'meanSeconds'),
    column('Est. cost per run', (group) => dollars(group.meanCostUsd), 'meanCostUsd'),
    column('Est. cost per accepted', costPerAccepted, 'costPerAcceptedUsd'),
  ];
}

/** `3 of 10 accepted, interval 11% to 60%; 7 rejected` */
export function headline(group: GroupRow): string {
  const others = VERDICTS.filter((verdict) => verdict !== 'accepted' && group.verdicts[verdict] > 0).map(
    (verdict) =>
      `${group.verdicts[verdict]} ${verdict}${verdict === 'harness-error' ? ' (not counted)' : ''}`,
  );
  const start =
    group.runs > 0 ? `${acceptedOf(group)} accepted, interval ${intervalOf(group)}` : 'no run was judged';
  return others.length > 0 ? `${start}; ${others.join(', ')}` : start;
}

export const pValue = orUnknown((p) => (p < 0.001 ? '< 0.001' : p.toFixed(3)));

function withInterval(estimate: Estimate | null, format: (value: number) => string, unit = ''): string {
  if (!estimate) return 'unknown';
  const { value, interval } = estimate;
  return `${format(value)}${unit}${interval ? ` (${format(interval.low)} to ${format(interval.high)})` : ''}`;
}

export const points = (difference: Estimate | null): string =>
  withInterval(
    difference,
    (share) => digits(share * 100, { maximumFractionDigits: 0, signDisplay: 'exceptZero' }),
    ' points',
  );
export const spread = (ratio: Estimate | null): string =>
  withInterval(
    ratio,
    (value) => (value > 0 && value < 0.005 ? '<0.01' : value >= 1000 ? '>999' : value.toFixed(2)),
    '×',
  );

/** Whether a group was worth its cost: how much more it gets accepted, how sure that is, and at what price. */
export function comparison({ group }: GroupRow, { comparisons }: Table): string | undefined {
  const found = comparisons.find((one) => one.group === group);
  if (!found || found.p === null) return undefined;
  const { meanCostUsd, costPerAcceptedUsd } = found.ratios;
  return [
    `Against ${oneLine(found.against)}: ${points(found.difference)}, p ${found.p < 0.001 ? '' : '= '}${pValue(found.p)}`,
    meanCostUsd === null ? '' : `, at ${times(meanCostUsd)} the cost per run`,
    costPerAcceptedUsd === null ? '' : ` and ${times(costPerAcceptedUsd)} per accepted run`,
    '.',
  ].join('');
}

export function conditionsOf({ runs, privatePacks, isolated, judgedAt }: Table): string {
  const levels = [...new Set(runs.map(({ level }) => level))].join(' or ');
  const packs = privatePacks > 0 ? `, with ${counted(privatePacks, 'private pack')}` : '';
  const isolation = isolated ? 'isolated' : 'not isolated';
  return `${counted(runs.length, 'run')} at the ${levels} level${packs}, ${isolation}, judged on ${judgedAt.slice(0, 10)}.`;
}

/** What a reader must know before any figure. */
export function noticesOf({ note, provenance: { only } }: Table): string[] {
  const rehearsal = only && `This is a rehearsal: only some checks were run (${only.join(', ')}).`;
  return [note, rehearsal].filter((text) => text !== null);
}

export function controlOf({ control }: Table): string {
  if (control.verdict === 'accepted') return `The control, our own service, was accepted: ${control.reason}.`;
  const why = [control.reason.replace(/\.$/, ''), ...control.causes.map(({ summary }) => summary)].join('; ');
  return `The control, our own service, failed (${why}). The machine, a pack or the suite is at fault, so no run was put through the suite.`;
}

export const footnoteOf = ({ k }: Table): string =>
  `Costs are estimates. A mean is unknown if any run's figure is. The interval is Wilson's. pass@${k} is the chance ` +
  `that at least one of ${counted(k, 'run')} is accepted, and pass^${k} that all are. Harness errors are in no figure.`;
