import { type Cause, DEFECTS, SAME_STATUS_AS, SYMPTOM_OF } from './defects';
import type { Finding } from './run-result';

export interface Detail extends Pick<Finding, 'expected' | 'found' | 'consequence'> {
  /** The wrong status, if that is what was found. */
  status?: number;
  /** A busy machine could explain it, so it counts only if a calmer second run shows it too. */
  transient?: boolean;
  /** All else would follow from it, so the check ends here. */
  fatal?: boolean;
  symptomOf?: Cause[];
}

/** A finding as a check makes it, before the run has traced it to its root cause. */
export interface RawFinding extends Finding, Omit<Detail, keyof Finding> {
  /** Of the request that showed it. */
  operation?: string;
}

/** Ends a check whose finding leaves nothing more to see. */
export class Stopped extends Error {}

/** A list of one, to be joined with what other oracles find. */
export function finding(cause: Cause, detail: Detail): RawFinding[] {
  const [rule, summary] = DEFECTS[cause];
  return [{ cause, rule, summary, symptomOf: SYMPTOM_OF[cause], ...detail }];
}

export function fatal(cause: Cause, detail: Detail): RawFinding[] {
  return finding(cause, { ...detail, fatal: true });
}

export function asFatal(findings: RawFinding[]): RawFinding[] {
  return findings.map((one, index) => ({ ...one, fatal: index === findings.length - 1 }));
}

/** Gives each finding that is only a symptom the cause behind it, so that one defect is one cause. */
export function rootCauses(
  all: RawFinding[],
  missing: ReadonlyMap<string, RawFinding> = new Map(),
): (finding: RawFinding) => Finding {
  const firstOf = (cause: string, status?: number): RawFinding | undefined =>
    all.find((other) => other.cause === cause && (status === undefined || other.status === status));

  function rootOf(one: RawFinding): RawFinding {
    const absence = missing.get(one.operation ?? '');
    if (absence) return absence;
    const behind = [
      ...(one.symptomOf ?? []).map((cause) => firstOf(cause)),
      ...(SAME_STATUS_AS[one.cause as Cause] ?? []).map((cause) => firstOf(cause, one.status ?? 0)),
    ].find((other) => other !== undefined);
    return behind ? rootOf(behind) : one;
  }

  return (one) => {
    const { rule, cause, summary } = rootOf(one);
    const { expected, found, consequence } = one;
    return { rule, cause, summary, expected, found, ...(consequence && { consequence }) };
  };
}
