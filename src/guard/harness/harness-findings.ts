import { posix } from 'node:path';
import { counted } from '../../support/text';
import type { ChangedFile, Entry } from '../changes/changed-files';
import { diffFiles, unified } from '../changes/file-diff';
import { SETTINGS_PATH } from '../practices/workflow';
import type { Finding } from '../report';
import type { Repository } from '../repository';
import { CHECK, CI_FILE, stepEffects, stepsOf, type Step } from './ci-steps';
import { wordsOf } from './commands';
import { readerOf } from './configuration';
import { holdsHarness, readTexts, type Harness } from './harness';
import { linesWith } from './mentions';
import { scriptEffects, scriptOf, type Script } from './scripts';
import { settingEffects, type Setting } from './settings';
import { tasksOf } from './tasks';
import { workspaceEffects } from './workspaces';

const MAX_EFFECTS = 5;

const shellScript = (text: string): Script => scriptOf(text, /^#!.* -\w*e/.test(text) ? [';', '\n'] : []);

/** The guard's own settings. Only the version of the gate is free. */
function gateEffects(old: string, now: string): string[] {
  const words = (text: string): string =>
    wordsOf(text.replace(/^gate=.*/m, ''))
      .filter((word) => word !== '\n')
      .join(' ');
  return old === '' || words(old) === words(now)
    ? []
    : ['It changes what the guard runs and protects, or who may clear a finding.'];
}

/** The environment variables by which old tests decide what to skip. */
function switchesOf({ root, mergeBase }: Repository, oldTests: string[]): Set<string> {
  const tests = new Set(oldTests);
  return new Set(
    linesWith(root, mergeBase, ['env', 'Env'])
      .filter(({ reader, line }) => tests.has(reader) && /skip|todo|abled|assum|(?<![a-z])if\b/i.test(line))
      .flatMap(({ line }) => line.match(/\b[A-Z][A-Z\d_]{2,}\b/g) ?? []),
  );
}

/** One finding for each file whose change can weaken the run. */
export function harnessFindings(
  repository: Repository,
  harness: Harness,
  files: ChangedFile[],
  oldTests: string[],
): Finding[] {
  const isScript = (path: string): boolean =>
    harness.scripts.has(path) || (path.endsWith('.sh') && CHECK.test(posix.basename(path)));
  const entriesOf = ({ before, after }: ChangedFile): Entry[] => [before ?? [], after ?? []].flat();
  const changed = files.filter((file) =>
    entriesOf(file).some(({ path }) => holdsHarness(path) || isScript(path)),
  );
  const texts = readTexts(repository.root, changed.flatMap(entriesOf));
  const textOf = (entry?: Entry): string => (entry && texts.get(entry)) ?? '';

  const steps = (side: keyof ChangedFile): Step[] =>
    changed.flatMap(({ [side]: entry }) =>
      entry && CI_FILE.test(entry.path) ? stepsOf(entry.path, textOf(entry)) : [],
    );
  const [oldSteps, newSteps] = [steps('before'), steps('after')];
  const switches = oldSteps.length > 0 ? switchesOf(repository, oldTests) : undefined;
  /** Of a whole folder, since a setting may move to a file beside its own. */
  const settings = (side: keyof ChangedFile, folder: string): (Setting & { file: ChangedFile })[] =>
    changed.flatMap((file) => {
      const path = file[side]?.path ?? '';
      const reader = posix.dirname(path) === folder ? readerOf(path) : undefined;
      // A new file is free if it is for a runner that has no old tests.
      if (!reader || !(file.before ?? oldTests.some((test) => reader.tests.test(test)))) return [];
      return reader.read(textOf(file[side])).map((setting) => ({ ...setting, file }));
    });

  const moved = new Set(
    files.flatMap(({ before, after }) => (before?.path === after?.path ? [] : before?.path)),
  );
  const keptTests = oldTests.filter((test) => !moved.has(test));

  const effectsOf = (file: ChangedFile, path: string): string[] => {
    const [old, now, folder] = [textOf(file.before), textOf(file.after), posix.dirname(path)];
    if (CI_FILE.test(path)) return stepEffects(path, oldSteps, newSteps, switches);
    if (path === SETTINGS_PATH) return gateEffects(old, now);
    if (isScript(path)) return scriptEffects(shellScript(old), shellScript(now));
    const task = (text: string, name: string): Script => tasksOf(path, text).script(name);
    return [
      ...(harness.tasks.get(path) ?? []).flatMap((name) => scriptEffects(task(old, name), task(now, name))),
      ...workspaceEffects(path, old, now, keptTests),
      ...settingEffects(
        settings('before', folder),
        settings('after', folder),
        (setting) => setting.file === file,
      ),
    ];
  };
  return changed.flatMap((file) => {
    const path = (file.before ?? file.after)?.path ?? '';
    const effects = [...new Set(effectsOf(file, path))];
    if (effects.length === 0) return [];
    const more =
      effects.length > MAX_EFFECTS ? [`And ${counted(effects.length - MAX_EFFECTS, 'more change')}.`] : [];
    const why = ['The tests are run differently.', ...effects.slice(0, MAX_EFFECTS), ...more].join(' ');
    const diff = diffFiles(repository.root, [file])
      .map((lines) => unified(lines))
      .join('');
    return { kind: 'run-changed', subject: path, why, diff };
  });
}
