// Exit 2 cannot be approved. So where the change itself explains why a run gave no results, a person decides.
import type { Finding, NoResults } from '../report';
import type { Plan } from '../runs/plan';
import { THE_COMMAND } from './exit-status';

const MENDED =
  'On the old code the command fails before it reports a test, and on the new code the old tests run. ' +
  'With nothing to compare, the guard cannot see whether all of them do.';

/** Throws the error again if nothing explains it. */
export async function missingResultsFinding(
  error: NoResults,
  plan: Plan,
  findings: Finding[],
): Promise<Finding> {
  const about = { subject: THE_COMMAND, quote: error.log };
  const base = await plan.oldTestsOldCode.attempt(0);
  if (!base.problem && findings.some(({ kind }) => kind === 'run-changed'))
    return { kind: 'no-longer-run', why: error.message, ...about };
  if (base.problem && base.commandFailed && !(await plan.oldTestsNewCode.attempt(0)).problem)
    return { kind: 'run-fails', why: MENDED, ...about };
  throw error;
}
