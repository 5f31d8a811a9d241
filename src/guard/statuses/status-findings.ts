import type { ChangedFile } from '../changes/changed-files';
import { diffOfFiles, diffOfTest } from '../changes/diff-of-test';
import { diffFiles, type FileDiff } from '../changes/file-diff';
import type { Finding } from '../report';
import { titleOf } from '../results/test-case';
import type { Suspect } from './compare';

/** A broken build can blame thousands of tests for the same few lines. */
const MAX_WITH_DIFF = 200;

/** One finding for each blamed test. A test that was not edited shows the change that can explain it. */
export function statusFindings(
  suspects: Suspect[],
  tests: FileDiff[],
  code: ChangedFile[],
  root: string,
): Finding[] {
  let codeDiff: string | undefined;
  let testsDiff: string | undefined;
  return suspects.flatMap(({ test, statuses, suspicions }, index) => {
    const [first] = suspicions;
    if (!first) return [];
    const why = suspicions.map((suspicion) => suspicion.why).join(' ');
    const finding = { kind: first.kind, subject: titleOf(test), why, statuses };
    if (index >= MAX_WITH_DIFF) return finding;

    const byCode = ['moved-together', 'no-longer-run', 'run-fails'].includes(first.kind);
    const cause = byCode ? (codeDiff ??= diffOfFiles(diffFiles(root, code))) : undefined;
    const own = diffOfTest(test, tests) ?? (byCode ? undefined : (testsDiff ??= diffOfFiles(tests)));
    return { ...finding, diff: [own, cause].filter(Boolean).join('\n') };
  });
}
