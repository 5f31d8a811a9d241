export type Status = 'passed' | 'failed' | 'skipped';

export interface TestCase {
  name: string;
  /** Its suites and class, outermost first. */
  within: string[];
  file?: string;
  status: Status;
  /** Not a test: the runner's way to say that a file or package did not load. */
  loadFailure: boolean;
  /** It failed before its first line: in a fixture, a hook or its suite. */
  notStarted?: boolean;
}

export const keyOf = ({ file, within, name }: TestCase): string => JSON.stringify([file, within, name]);

/** Runners repeat themselves: a part that the next one contains is left out. */
export function titleOf({ within, name }: TestCase): string {
  const parts = [...within, name].map((part) => part.trim());
  return parts.filter((part, index) => !parts[index + 1]?.includes(part)).join(' › ');
}
