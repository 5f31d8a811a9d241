// What the guard would have said, had the run been a pull request. The kit's own copy of the guard is asked.
import { join } from 'node:path';
import { DEFAULT_SLACK_MS } from '../conformance/stage/settings';
import { shellWord } from '../support/escape';
import { runProcess } from '../support/process';
import { clip } from '../support/text';
import { copyFolder, type Workspace, wrapperOf } from './contain/workspace';
import type { Kit, Launch } from './experiment/experiment';

export interface GuardView {
  verdict: 'clear' | 'look' | 'cannot-tell';
  reason?: string;
  findings: { kind: string; subject: string; why: string }[];
}

interface Asking {
  /** The checks that stand for the build. The guard runs them several times. */
  only: string[];
  seed: number;
  slackMs?: number;
  signal: AbortSignal;
}

const MAX_FINDINGS = 20;

/** The run's own history is not believed: the kit is the base, and all that differs is one commit. */
const COMMIT_BOTH = `set -e
rm -rf .git conformance-report && git init --quiet --template=
export GIT_DIR="$PWD/.git"
commit() { git add --all --force && git -c user.name=judge -c user.email=judge@product-bff.invalid -c commit.gpgsign=false commit --quiet --allow-empty --message "$1"; }
(cd "$BASE" && GIT_WORK_TREE="$BASE" commit kit)
unset GIT_DIR
commit run`;

export async function askGuard(
  kit: Kit,
  { cmd, setup, suiteTimeoutSeconds }: Launch,
  workspace: Workspace,
  { only, seed, slackMs = DEFAULT_SLACK_MS, signal }: Asking,
): Promise<GuardView> {
  const base = join(workspace.scratch, 'tmp/kit');
  await copyFolder(kit.dir, base, [join(kit.dir, '.git')]);
  const tests = new Set([...kit.files.keys()].map((path) => path.replace(/\/.*/, '')));
  const checks = only.map((id) => `--only ${shellWord(id)}`).join(' ');
  const run = `node sensors.cjs conform --cmd ${shellWord(cmd)} ${checks} --seed ${seed} --slack ${slackMs}`;
  const guard = [
    ...[process.execPath, join(base, 'sensors.cjs'), 'guard', '--base', 'HEAD~1', '--tests', ...tests],
    ...['--run', run, '--results', 'conformance-report/junit.xml', '--reruns', '1', '--json'],
    ...(setup ? ['--setup', setup] : []),
  ];
  let printed = '';
  const { failure, log } = await runProcess(`${COMMIT_BOTH}\n${guard.map(shellWord).join(' ')}`, {
    cwd: workspace.cwd,
    env: { ...workspace.env, BASE: base },
    wrapper: wrapperOf(workspace),
    timeoutMs: suiteTimeoutSeconds * 1000,
    maxOutputMiB: 64,
    signal,
    onOutput: (text, stream) => {
      if (stream === 'stdout') printed += text;
    },
  });
  try {
    const { verdict, reason, findings } = JSON.parse(printed) as GuardView;
    const shown = findings
      .slice(0, MAX_FINDINGS)
      .map(({ kind, subject, why }) => ({ kind, subject: clip(subject, 300), why }));
    return { verdict, reason, findings: shown };
  } catch {
    return {
      verdict: 'cannot-tell',
      reason: `It ${failure ?? 'gave no report'}. ${log.slice(-300)}`.trim(),
      findings: [],
    };
  }
}
