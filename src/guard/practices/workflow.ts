import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { shellWord } from '../../support/escape';

export const SETTINGS_PATH = '.github/guard.sh';
export const DEFAULT_GATE = '.github/product-bff.tgz';

export interface WorkflowSettings {
  /** A tarball or folder in the base, or a git or tarball URL. */
  gate: string;
  /** The logins whose approval clears a finding. */
  approvers: string[];
  tests: string[];
  setup: string;
  run: string;
  results: string[];
}

/** The same for every repository: all that differs is in the settings, which it reads from the base. */
export const workflow = (): string => readFileSync(join(__dirname, 'workflow.yml'), 'utf8');

const list = (texts: string[]): string => `(${texts.map(shellWord).join(' ')})`;

export function workflowSettings({ gate, approvers, tests, setup, run, results }: WorkflowSettings): string {
  if (!/^(git\+(https|ssh)|https):\/\/|^\.(\/|$)|^[\w./ -]+\.tgz$/.test(gate)) {
    throw new Error(
      `--gate must be a .tgz file or ./folder in the repository, or a git+https or https URL, not ${JSON.stringify(gate)}. ` +
        "product-bff is not on npm, so a package of that name would be someone else's.",
    );
  }
  return `# shellcheck shell=bash disable=SC2016,SC2034
# Settings of .github/workflows/guard.yml. It reads them from the base, so a change counts once it is merged.

# Where the gate comes from: a tarball (npm pack) or folder in the base, or a URL pinned to a commit.
gate=${shellWord(gate)}

# The logins whose approval of the latest commit clears a finding. For a team, list its members.
approvers=${list(approvers)}

tests=${list(tests)}
setup=${shellWord(setup)}
run=${shellWord(run)}
results=${list(results)}
`;
}
