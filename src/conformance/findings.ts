import { type Cause, type Defect, DEFECTS } from './defects';
import type { Finding } from './run-result';

export interface Sighting {
  expected: string;
  found: string;
  consequence?: string;
  /** The wrong status, if that is what was found. */
  status?: number;
  /** A busy machine could explain it, so it counts only if a calmer second run shows it too. */
  timing?: boolean;
}

/** A known cause, or one that a check defines for itself. */
export type Blame = Cause | (Defect & { cause: string });

export type Noted = Finding & Sighting & Defect;

/** Ends a check whose finding leaves nothing more to see. */
export class Stopped extends Error {}

export function noted(blame: Blame, sighting: Sighting): Noted {
  return { ...(typeof blame === 'string' ? { cause: blame, ...DEFECTS[blame] } : blame), ...sighting };
}

/** Gives each finding that is only a symptom the cause behind it, so that one defect is one cause. */
export function rootCauses(all: Noted[]): (finding: Noted) => Finding {
  const firstOf = (cause: string, status?: number): Noted | undefined =>
    all.find((other) => other.cause === cause && (status === undefined || other.status === status));

  function rootOf(finding: Noted): Noted {
    const { symptomOf = [], sameStatusAs = [], status = 0 } = finding;
    const behind = [
      ...symptomOf.map((cause) => firstOf(cause)),
      ...sameStatusAs.map((cause) => firstOf(cause, status)),
    ].find((other) => other !== undefined);
    return behind ? rootOf(behind) : finding;
  }

  return (finding) => {
    const { rule, cause, summary } = rootOf(finding);
    const { expected, found, consequence } = finding;
    return { rule, cause, summary, expected, found, ...(consequence && { consequence }) };
  };
}
