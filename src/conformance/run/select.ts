import { closest } from 'fastest-levenshtein';
import type { Check } from '../check';
import type { Level } from '../run-result';
import { isWithin } from '../spec/specs';

/** A name is a check's id, the start of some ids, a pattern with `*`, or a rule's id. */
function named(checks: readonly Check[], name: string): Check[] {
  const exact = checks.filter(({ id }) => id === name);
  if (exact.length > 0 || name === '') return exact;
  const parts = name.split(/\*+/).map((part) => part.replace(/[^\w]/g, '\\$&'));
  const pattern = new RegExp(`^${parts.join('.*')}${parts.length > 1 ? '$' : ''}`);
  const rule = new RegExp(`^${parts.join('.*')}$`, 'i');
  return checks.filter(
    ({ id, covers }) =>
      pattern.test(id) || (/^[a-z]+-[\d*]+$/i.test(name) && covers.some((one) => rule.test(one))),
  );
}

export interface Selection {
  level: Level;
  only?: readonly string[];
  /** Whether the suite starts the candidate, and so can start it again with other settings. */
  canLaunch: boolean;
}

export function select(all: readonly Check[], { level, only = [], canLaunch }: Selection): Check[] {
  const ofLevel = all.filter((check) => isWithin(level, check));
  // Checks with their own launch stay in, to be reported as not run: without them, Production is not shown.
  const possible = ofLevel.filter(({ launch }) => canLaunch || launch !== 'defaults');
  if (only.length === 0) return possible;

  const chosen = only.flatMap((name) => {
    const found = named(possible, name);
    if (found.length > 0) return found;
    if (named(ofLevel, name).length > 0)
      throw new Error(`"${name}" starts the service itself. Use --cmd, not --url.`);
    if (named(all, name).length > 0)
      throw new Error(`"${name}" is of the Production level. Add --level production.`);
    const nearest = closest(name, [...new Set(all.flatMap(({ id, covers }) => [id, ...covers]))]);
    throw new Error(`No check matches "${name}". Did you mean "${nearest}"? --list shows them all.`);
  });
  return possible.filter((check) => chosen.includes(check));
}
