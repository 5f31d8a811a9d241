// Finds the smallest part of a dialect that makes a check fail.
import { type Check, isOfScale } from '../check';
import type { RawFinding } from '../findings';
import { Random } from '../random';
import { describeDialect, type Dialect, drawDialect, TRAITS } from '../stage/dialect';
import type { Stage } from '../stage/stage';
import type { CheckRun } from './check-run';

/** Traits that the service has already failed on are left out, so that one defect hides no other. */
export function dialectFor(check: Check, stage: Stage): Dialect {
  if (check.dialect) return check.dialect;
  if (check.level !== 'core' || check.waits === 'long' || isOfScale(check)) return [];
  const drawn = drawDialect(new Random(stage.setup.seed, `dialect ${check.id}`));
  return drawn.filter((trait) => !stage.failedTraits.has(trait));
}

const formOf = (dialect: Dialect): Dialect => dialect.filter((trait) => !TRAITS[trait].isContent);

/** A failure that needs these traits is one defect, whichever route and rule it shows on. */
export function tracedTo(dialect: Dialect, finding: RawFinding): RawFinding {
  const form = formOf(dialect);
  const found = `${finding.found} (only when ${describeDialect(dialect)})`;
  if (form.length === 0) return { ...finding, found };
  const summary = `It fails when ${describeDialect(form)}`;
  return { ...finding, found, summary, cause: `dialect:${form.join('+')}`, symptomOf: [] };
}

const failed = ({ probe }: CheckRun): boolean => probe.findings.length > 0;

/** Runs a failed check again with ever fewer traits. Gives the failed run that shows the defect most plainly. */
export async function narrow(first: CheckRun): Promise<CheckRun> {
  const { stage, dialect, findings } = first.probe;
  const isKnown = findings.every(({ cause }) => stage.plainCauses.has(cause));
  if (dialect.length === 0 || isKnown || stage.signal.aborted) return first;

  const plain = await first.again([]);
  const causes = plain.probe.findings.map(({ cause }) => cause);
  for (const cause of causes) stage.plainCauses.add(cause);
  if (failed(plain)) {
    plain.probe.keep(first.firmFindings);
    return plain;
  }
  // What does not happen twice came from the service's history or from a busy machine, not from the dialect.
  let smallest = await first.again(dialect);
  if (!failed(smallest) || plain.notRun) return first;
  for (const trait of dialect) {
    const fewer = smallest.probe.dialect.filter((other) => other !== trait);
    const next = fewer.length > 0 ? await first.again(fewer) : plain;
    if (failed(next)) smallest = next;
  }
  const needed = smallest.probe.dialect;
  for (const trait of formOf(needed).length > 0 ? formOf(needed) : needed) stage.failedTraits.add(trait);
  smallest.needsDialect = true;
  return smallest;
}
