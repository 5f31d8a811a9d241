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
export const nameOf = (id: string) => id.replace(/^\w+/, (server) => NAMES[server]).replace('@', ', Node ');

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
export const medianOf = (cell: Cell | undefined, figure: keyof Round) =>
  median(cell?.rounds.map((round) => round[figure]) ?? []);
export const rounded = (value: number) => value.toLocaleString('en', { maximumSignificantDigits: 3 });

/** The median, and half the range as a share of it. */
function spread(values: number[]): string {
  if (values.length === 0) return 'void';
  const half = (Math.max(...values) - Math.min(...values)) / 2;
  return `${rounded(median(values))} ±${Math.round((100 * half) / median(values))}%`;
}

const table = (heads: string[], rows: string[][]) =>
  [heads, heads.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

export const isHeadline = ({ workload, connections }: Cell) => workload === 'search' && connections === 64;

/** The targets that this run can judge, with whether each "must" holds. */
export function targets({ cells }: Results) {
  const of = (id: string, figure: keyof Round) =>
    medianOf(
      cells.find((cell) => isHeadline(cell) && cell.contender === id),
      figure,
    );
  const ratio = (a: string, b: string, figure: keyof Round = 'perSecond') => of(a, figure) / of(b, figure);
  return [
    { name: 'Against stock Nest, Node 20', value: ratio('ours@20', 'stock@20'), must: 6, aim: '10' },
    { name: 'Against stock Nest, Node 24', value: ratio('ours@24', 'stock@24'), must: 3.5, aim: '6' },
    { name: 'Share of the floor, Node 20', value: ratio('ours@20', 'floor@20'), must: 0.45, aim: '0.75' },
    ...['20', '24'].flatMap((node) => [
      {
        name: `Requests per CPU second against Spring Boot, Node ${node}`,
        value: ratio('spring', `ours@${node}`, 'cpuUs'),
        must: undefined,
        aim: 'over 1',
      },
      {
        name: `Memory against Spring Boot, Node ${node}`,
        value: ratio(`ours@${node}`, 'spring', 'memoryMiB'),
        must: undefined,
        aim: '0.5 or less',
      },
    ]),
  ].filter(({ value }) => !Number.isNaN(value));
}

export function markdown(results: Results): string {
  const FIGURES = ['perSecond', 'p50Ms', 'p99Ms', 'cpuUs', 'memoryMiB'] as const;
  const goals = targets(results).map(({ name, value, must, aim }) => [
    name,
    value.toFixed(2),
    String(must ?? ''),
    aim,
  ]);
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
    table(['Search, 10 products, 64 connections', 'Ratio', 'Must', 'Aim'], goals),
    '## Start-up',
    table(['Server', 'To the first answer, ms'], starts),
    ...sections,
  ].join('\n\n');
}
