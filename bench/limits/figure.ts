/** One row of the table. A row without a target only informs. */
export interface Figure {
  name: string;
  measured: string;
  target?: string;
  met?: boolean;
}

const DIGITS: Record<string, number> = { s: 1, '×': 2, '%': 2 };

function shown(value: number, unit = ''): string {
  if (!Number.isFinite(value)) return 'none';
  return `${value.toLocaleString('en', { maximumFractionDigits: DIGITS[unit] ?? 0 })} ${unit}`.trim();
}

export const note = (name: string, value: number, unit = ''): Figure => ({
  name,
  measured: shown(value, unit),
});

/** A value that could not be measured is not finite, and meets no target. */
export const atMost = (name: string, value: number, limit: number, unit = ''): Figure => ({
  ...note(name, value, unit),
  target: `≤ ${shown(limit, unit)}`,
  met: value <= limit,
});

export const atLeast = (name: string, value: number, limit: number, unit = ''): Figure => ({
  ...note(name, value, unit),
  target: `≥ ${shown(limit, unit)}`,
  met: Number.isFinite(value) && value >= limit,
});

export function percentile(values: number[], rank: number): number {
  return Float64Array.from(values).sort()[Math.ceil((values.length * rank) / 100) - 1] ?? NaN;
}

export function table(figures: Figure[]): string {
  const row = ({ name, measured, target = '', met }: Figure) =>
    `  ${name.padEnd(58)}${measured.padStart(12)}  ${target.padEnd(12)}${met ? 'met' : target && 'MISSED'}`;
  return figures.map((figure) => row(figure).trimEnd()).join('\n');
}
