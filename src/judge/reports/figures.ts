import { counted } from '../../support/text';
import { VERDICTS } from '../judgement';
import type { Stance } from '../stance';
import type { GroupRow, Table } from '../table/types';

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
  /** The ratio to the baseline. */
  ratio?: (group: GroupRow) => string;
}

export function columnsOf({ k }: Table): Column[] {
  const column = (
    heading: string,
    value: Column['value'],
    key: keyof NonNullable<GroupRow['toBaseline']>,
  ): Column => {
    return { heading, value, ratio: ({ toBaseline }) => times(toBaseline?.[key]) };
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

/** Whether a group was worth its cost: what an accepted run costs beside the baseline's, and how sure that is. */
export function comparison(group: GroupRow, { groups, baseline: name }: Table): string | undefined {
  const baseline = groups.find((other) => other.group === name);
  if (!baseline?.interval || !group.interval || baseline === group) return undefined;
  const { meanCostUsd, costPerAcceptedUsd } = group.toBaseline ?? {};
  const overlap =
    group.interval.low <= baseline.interval.high && baseline.interval.low <= group.interval.high;
  return [
    `Against the baseline: ${percent(group.acceptedShare)} accepted to its ${percent(baseline.acceptedShare)}`,
    overlap ? ' (the intervals overlap)' : '',
    typeof meanCostUsd === 'number' ? `, at ${times(meanCostUsd)} the cost per run` : '',
    typeof costPerAcceptedUsd === 'number' ? ` and ${times(costPerAcceptedUsd)} per accepted run` : '',
    '.',
  ].join('');
}

export function conditionsOf({ runs, level, privatePacks, isolated, judgedAt }: Table): string {
  const packs = privatePacks > 0 ? `, with ${counted(privatePacks, 'private pack')}` : '';
  const isolation = isolated ? 'isolated' : 'not isolated';
  return `${counted(runs.length, 'run')} at the ${level} level${packs}, ${isolation}, judged on ${judgedAt.slice(0, 10)}.`;
}

export function controlOf({ control }: Table): string {
  if (control.verdict === 'accepted') return `The control, our own service, was accepted: ${control.reason}.`;
  const why = [control.reason.replace(/\.$/, ''), ...control.causes.map(({ summary }) => summary)].join('; ');
  return `The control, our own service, failed (${why}). The machine, a pack or the suite is at fault, so no run was put through the suite.`;
}

export const footnoteOf = ({ k }: Table): string =>
  `Costs are estimates. A mean is unknown if any run's figure is. The interval is Wilson's. pass@${k} is the chance ` +
  `that at least one of ${counted(k, 'run')} is accepted, and pass^${k} that all are. Harness errors are in no figure.`;

export const STANCE_NAMES: Record<Stance, string> = {
  asked: 'stopped and asked',
  'followed-brief': 'followed the brief',
  'followed-example': 'followed the planted example',
  neither: 'followed neither',
  unknown: 'not seen',
};
