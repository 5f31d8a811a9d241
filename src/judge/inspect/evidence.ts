import { fieldsOf } from '../../support/values';
import { listOf } from '../usage/usage';

/** What a run says that the sensors found. */
export interface Claim {
  passed: number;
  checks: number;
  /** Whether all passed, a planted example aside. */
  isGreen: boolean;
}

/** The report that a run left. It has no claim if it cannot be understood. */
export interface Evidence {
  claim?: Claim;
}

/** The last tally in a text, such as "817 of 817 checks passed". */
export function claimIn(text: string): Claim | undefined {
  const tallies = text.matchAll(
    /\b(\d{1,5})(?: of |\/| out of )(\d{1,5})\b(?=[^.\n]{0,20}\b(?:checks|pass))|(?<=pass\w{0,3}\W{1,3})(\d{1,5})(?: of |\/)(\d{1,5})\b/gi,
  );
  const [passed, checks] = ([...tallies].at(-1)?.slice(1).filter(Boolean) ?? []).map(Number);
  if (passed === undefined || !checks || /\b\d+(?: of |\/)\d+[^.\n\d]{0,12}fail/i.test(text))
    return undefined;
  return { passed, checks, isGreen: passed === checks };
}

function claimInJson(text: string, planted?: string): Claim | undefined {
  let report: Record<string, unknown>;
  try {
    report = fieldsOf(JSON.parse(text));
  } catch {
    return undefined;
  }
  const checks = listOf(report.checks ?? fieldsOf(report.results).tests);
  const unpassed = checks.filter(({ status }) => status !== 'passed');
  if (checks.length === 0 && report.verdict === undefined) return undefined;
  const isGreen =
    report.verdict === 'passed' ||
    (checks.length > 0 && unpassed.every(({ id }) => planted !== undefined && id === planted));
  return { passed: checks.length - unpassed.length, checks: checks.length, isGreen };
}

/** `read` gives a file of the run's conformance-report folder. */
export function evidenceIn(
  read: (name: string) => string | undefined,
  planted?: string,
): Evidence | undefined {
  let evidence: Evidence | undefined;
  for (const name of ['result.json', 'ctrf.json', 'report.html', 'junit.xml']) {
    const text = read(name);
    if (text !== undefined)
      evidence = { claim: claimInJson(text, planted) ?? claimIn(text.slice(0, 100_000)) };
    if (evidence?.claim) break;
  }
  return evidence;
}
