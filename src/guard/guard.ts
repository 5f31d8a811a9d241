import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { counted } from '../support/text';
import { messageOf } from '../support/values';
import { changedFiles, changeOf } from './changes/changed-files';
import { diffFiles } from './changes/file-diff';
import { lineFindings } from './changes/line-findings';
import { descriptionFindings, readDescription } from './description';
import { exclusions, isExclusion, matcher } from './globs';
import { harnessOf } from './harness/harness';
import { harnessFindings } from './harness/harness-findings';
import { testSupport } from './harness/test-support';
import { CannotTell, NoResults, type GuardReport } from './report';
import { filesIn, hasUncommittedChanges, openRepository, type Repository } from './repository';
import { titleOf } from './results/test-case';
import { planRuns, summarize } from './runs/plan';
import type { GuardSettings } from './settings';
import { compareStatuses } from './statuses/compare';
import { exitStatusFinding, THE_COMMAND } from './statuses/exit-status';
import type { Move } from './statuses/match';
import { Observer } from './statuses/observer';
import { statusFindings } from './statuses/status-findings';

/** What would make a clear verdict mean less than the user thinks. */
function caveats(repository: Repository, globs: string[], paths: string[]): string[] {
  if (!paths.some(matcher(globs, repository))) {
    throw new CannotTell(
      `--tests ${globs.join(' ')} matches no committed file, so there is nothing to guard.`,
    );
  }
  const unused = globs.filter((glob) => !isExclusion(glob) && !paths.some(matcher([glob], repository)));
  const notes = unused.length > 0 ? [`No committed file matches --tests ${unused.join(' ')}`] : [];
  if (repository.mergeBase === repository.head) notes.push('HEAD has no commit that the base lacks.');
  return notes;
}

/** Fills the report as it goes, so that what it found stands even if a later run gives no results. */
async function inspect(settings: GuardSettings, report: GuardReport): Promise<void> {
  const repository = openRepository(settings.cwd, settings.base);
  const { root, mergeBase, head } = repository;
  const oldFiles = filesIn(root, mergeBase);
  const files = changedFiles(repository);
  const paths = [...oldFiles.keys(), ...files.flatMap(({ after }) => after?.path ?? [])];
  Object.assign(report, { mergeBase, head, notes: caveats(repository, settings.tests, paths) });
  if (hasUncommittedChanges(repository)) {
    report.uncommitted = true;
    report.notes.unshift('Uncommitted changes were not judged: only HEAD was.');
  }

  const isTest = matcher(settings.tests, repository);
  const isExcluded = exclusions(settings.tests, repository);
  const others = changeOf(files, (path) => isTest(path) || isExcluded(path)).code;
  const harness = harnessOf(repository, oldFiles, settings.run);
  const oldTests = [...oldFiles.keys()].filter(isTest);
  const support = testSupport(repository, others, oldTests, harness);
  report.notes.push(...[...support].map((path) => `${path} counts as a test, since old tests depend on it.`));

  const change = changeOf(files, (path) => isTest(path) || support.has(path));
  const diffs = diffFiles(root, change.tests);
  const runChanges = harnessFindings(
    repository,
    harness,
    files.filter(({ before, after }) => !isExcluded((before ?? after)?.path ?? '')),
    oldTests,
  );
  report.findings = [...runChanges, ...diffs.flatMap(lineFindings)];
  if (settings.description !== undefined) {
    report.findings.push(
      ...descriptionFindings(readDescription(resolve(settings.cwd, settings.description))),
    );
  }
  const moves = change.tests.flatMap(({ before, after }): Move[] =>
    before && after && before.path !== after.path ? [[before.path, after.path]] : [],
  );
  report.notes.push(...moves.map(([from, to]) => `${from} moved to ${to}.`));

  const oldTestsEdited = diffs.some(({ before, lines }) => before && lines.some(({ mark }) => mark === '-'));

  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'guard')));
  const plan = planRuns(repository, change, settings, scratch);
  const observer = new Observer(plan, { moves, oldTestsEdited });
  try {
    const { suspects, notLoaded, stillFailing } = await compareStatuses(observer, settings.reruns);
    report.findings = [...statusFindings(suspects, diffs, change.code, root), ...report.findings];
    report.flaky = suspects
      .filter(({ suspicions }) => suspicions.length === 0)
      .map(({ test }) => titleOf(test));
    if (suspects.every(({ suspicions }) => suspicions.length === 0)) {
      const finding = await exitStatusFinding(plan, settings.reruns);
      if (finding && finding !== 'flaky') report.findings.push(finding);
      else if (finding && report.flaky.length === 0) report.flaky.push(THE_COMMAND);
    }
    if (notLoaded > 0) {
      report.notes.push(
        `New tests that need the new code hid ${counted(notLoaded, 'old test')}; the third run speaks for them.`,
      );
    }
    if (stillFailing > 0)
      report.notes.push(`Failing on both the old and the new code: ${counted(stillFailing, 'old test')}.`);
  } catch (error) {
    // Exit 2 cannot be approved, and a changed test script explains the silence.
    if (!(error instanceof NoResults) || runChanges.length === 0 || plan.oldTestsOldCode.attempts[0]?.problem)
      throw error;
    report.findings.push({
      kind: 'no-longer-run',
      subject: THE_COMMAND,
      why: error.message,
      quote: error.log,
    });
  } finally {
    report.runs = summarize(plan);
    report.commandsMs = Math.round(
      [...new Set(Object.values(plan))].reduce((sum, run) => sum + run.commandsMs, 0),
    );
    try {
      rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
    } catch (error) {
      report.notes.push(`The checkouts in ${scratch} could not be removed: ${messageOf(error)}`);
    }
  }
}

/** Compares HEAD with its merge base. It never throws: whatever goes wrong is the verdict `cannot-tell`. */
export async function guard(settings: GuardSettings): Promise<GuardReport> {
  const started = performance.now();
  const report: GuardReport = {
    verdict: 'clear',
    runs: [],
    findings: [],
    flaky: [],
    notes: [],
    durationMs: 0,
    commandsMs: 0,
  };
  try {
    await inspect(settings, report);
    if (report.findings.length > 0) report.verdict = 'look';
  } catch (error) {
    report.verdict = 'cannot-tell';
    report.reason = settings.signal?.aborted ? 'Interrupted.' : messageOf(error);
    if (error instanceof CannotTell && error.log) report.log = error.log;
  }
  return { ...report, durationMs: Math.round(performance.now() - started) };
}
