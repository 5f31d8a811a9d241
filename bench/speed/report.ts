import type { Cell } from './measure';
import { WORKLOADS } from './workloads';
import type { Round } from './wrk';

export interface Results {
  cells: Cell[];
  startsMs: Record<string, number[]>;
}

const NAMES: Record<string, string> = {
  ours: 'Ours',
  stock: 'Stock Nest',
  floor: 'Floor',
  spring: 'Spring Boot',
};
const nameOf = (id: string) => id.replace(/^\w+/, (server) => NAMES[server]).replace('@', ', Node ');

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
const rounded = (value: number) => value.toLocaleString('en', { maximumSignificantDigits: 3 });

/** The median, and half the range as a share of it. */
function spread(values: number[]): string {
  if (values.length === 0) return 'void';
  const half = (Math.max(...values) - Math.min(...values)) / 2;
  return `${rounded(median(values))} ±${Math.round((100 * half) / median(values))}%`;
}

const table = (heads: string[], rows: string[][]) =>
  [heads, heads.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

interface Target {
  name: string;
  value: number;
  atLeast?: number;
  atMost?: number;
  aim?: string;
}

export const isMissed = ({ value, atLeast = 0, atMost = Infinity }: Target) =>
  value < atLeast || value > atMost;

/** The targets that this run can judge. The first is the headline, since it is what callers feel. */
export function targets({ cells }: Results): Target[] {
  const of = (id: string, figure: keyof Round, workload = 'search', connections = 64) => {
    const cell = cells.find(
      (one) => one.contender === id && one.workload === workload && one.connections === connections,
    );
    return median(cell?.rounds.map((round) => round[figure]) ?? []);
  };
  const ratio = (a: string, b: string, figure: keyof Round = 'perSecond') => of(a, figure) / of(b, figure);
  const onEachNode = (target: (ours: string, node: string) => Target) =>
    ['20', '24'].map((node) => target(`ours@${node}`, `Node ${node}`));
  return [
    ...onEachNode((ours, node) => ({
      name: `Median of 64 callers against a lone one's, with 20 ms to each dependency, ${node}`,
      value: of(ours, 'p50Ms', 'search-20ms') / of(ours, 'p50Ms', 'search-20ms', 1),
      atMost: 1.2,
    })),
    { name: 'Rate against stock Nest, Node 20', value: ratio('ours@20', 'stock@20'), atLeast: 5, aim: '10' },
    { name: 'Rate against stock Nest, Node 24', value: ratio('ours@24', 'stock@24'), atLeast: 3.5, aim: '6' },
    {
      name: 'Rate against the floor, Node 20',
      value: ratio('ours@20', 'floor@20'),
      atLeast: 0.45,
      aim: '0.75',
    },
    ...onEachNode((ours, node) => ({
      name: `Requests per CPU second against Spring Boot, ${node}`,
      value: ratio('spring', ours, 'cpuUs'),
      aim: 'over 1',
    })),
    ...onEachNode((ours, node) => ({
      name: `Memory against Spring Boot, ${node}`,
      value: ratio(ours, 'spring', 'memoryMiB'),
      aim: '0.5 or less',
    })),
  ].filter(({ value }) => !Number.isNaN(value));
}

export function markdown(results: Results): string {
  const FIGURES = ['perSecond', 'p50Ms', 'p99Ms', 'cpuUs', 'memoryMiB'] as const;
  const goals = targets(results).map((target) => {
    const { name, value, atLeast, atMost, aim = '' } = target;
    const must = atLeast ? `at least ${atLeast}` : atMost ? `at most ${atMost}` : '';
    return [name, value.toFixed(2) + (isMissed(target) ? ' MISSED' : ''), must, aim];
  });
  const starts = Object.entries(results.startsMs).map(([id, values]) => [nameOf(id), spread(values)]);
  const sections = WORKLOADS.flatMap(({ id, title }) => {
    const rows = results.cells
      .filter(({ workload }) => workload === id)
      .toSorted((a, b) => a.connections - b.connections)
      .map(({ connections, contender, rounds, voided }) => [
        String(connections),
        nameOf(contender) + (voided ? ` (${voided} void)` : ''),
        ...FIGURES.map((figure) => spread(rounds.map((round) => round[figure]))),
      ]);
    const heads = [
      'Connections',
      'Server',
      'Requests/s',
      'p50, ms',
      'p99, ms',
      'CPU per request, µs',
      'Memory, MiB',
    ];
    return rows.length > 0 ? [`## ${title}`, table(heads, rows)] : [];
  });
  return [
    '## Targets',
    table(['Searches of 10 products, 64 connections', 'Ratio', 'Must', 'Aim'], goals),
    ...sections,
    ...(starts.length > 0 ? ['## Start-up', table(['Server', 'To the first answer, ms'], starts)] : []),
  ].join('\n\n');
}
