import { sum } from '../usage/usage';

const Z_95 = 1.959964;

export interface Interval {
  low: number;
  high: number;
}

/** Wilson's score interval, which stays honest at 0 of 10 and at 10 of 10, where the textbook one has no width. */
export function wilsonInterval(accepted: number, runs: number): Interval | null {
  if (runs === 0) return null;
  const z2 = Z_95 ** 2;
  const centre = (accepted + z2 / 2) / (runs + z2);
  const reach = (Z_95 * Math.sqrt((accepted * (runs - accepted)) / runs + z2 / 4)) / (runs + z2);
  return { low: accepted === 0 ? 0 : centre - reach, high: accepted === runs ? 1 : centre + reach };
}

/** The chance that k runs drawn without replacement all come from `some` of them: C(some, k) / C(runs, k). */
function allFrom(some: number, runs: number, k: number): number {
  let chance = 1;
  for (let drawn = 0; drawn < k; drawn += 1) chance *= Math.max(0, some - drawn) / (runs - drawn);
  return chance;
}

/** pass@k: at least one of k runs is accepted. Fewer than k runs cannot say. */
export const passAtK = (accepted: number, runs: number, k: number): number | null =>
  k > runs ? null : 1 - allFrom(runs - accepted, runs, k);

/** pass^k: all of k runs are accepted. */
export const passAllK = (accepted: number, runs: number, k: number): number | null =>
  k > runs ? null : allFrom(accepted, runs, k);

/** Unknown if any value is: the runs whose figures were lost are seldom the typical ones. */
export function total(values: readonly (number | null)[]): number | null {
  const known = values.filter((value) => value !== null);
  return known.length > 0 && known.length === values.length ? sum(known) : null;
}

export const ratio = (part: number | null, whole: number | null): number | null =>
  part === null || !whole ? null : part / whole;

export const mean = (values: readonly (number | null)[]): number | null =>
  ratio(total(values), values.length);
