import { posix } from 'node:path';
import { decodeText } from '../../support/files';
import { counted } from '../../support/text';
import type { ChangedFile, Entry } from '../changes/changed-files';
import { diffFiles, unified } from '../changes/file-diff';
import { readBlobs } from '../git';
import { SETTINGS_PATH } from '../practices/workflow';
import type { Finding } from '../report';
import type { Repository } from '../repository';
import { CHECK, checksOf, CI_FILE, stepEffects, stepsOf, type Step } from './ci-steps';
import { commandsOf, wordsOf, type Command } from './commands';
import { readerOf } from './configuration';
import { scriptEffects, scriptOf } from './scripts';
import { settingEffects, type Setting } from './settings';
import { HAS_TASKS, tasksOf } from './tasks';

const MAX_EFFECTS = 5;
const MAX_FILE_BYTES = 1024 * 1024;
const PRELOADS = /(?:--require|--import|-loader|reporters?|(?<!\S)-[rp])[= ]+["']?([\w./-]+)/g;
const PRELOAD_SETTING =
  /setup|teardown|environment|runner|processor|sequencer|serializers|reporters|require|import/i;
const SHELL_SCRIPT = /(\.(ba)?sh|(^|\/)(?!gradlew|mvnw)[\w-]+)$/;

const holdsHarness = (path: string): boolean =>
  HAS_TASKS.test(path) || CI_FILE.test(path) || readerOf(path) !== undefined;

/** How the base runs its tests: the runner's configuration, the test scripts and the steps of its CI. */
export class Harness {
  /** Shell scripts that run the tests. */
  readonly scripts = new Set<string>();
  /** The project's programs that the runner loads, or that start it. */
  readonly preloaded = new Set<string>();
  readonly configuration: string[];
  /** Such as `npm test:unit`, as `--run` and CI call them. */
  private readonly calls = new Set(['npm test', 'make test', 'make check']);

  constructor(
    private readonly repository: Pick<Repository, 'root' | 'prefix'>,
    private readonly oldFiles: Map<string, string>,
    run: string,
  ) {
    const entries = [...oldFiles].flatMap(([path, id]) =>
      holdsHarness(path) && !path.includes('node_modules/') ? { path, id } : [],
    );
    const texts = [...this.read(entries)].map(([{ path }, text]) => ({
      path,
      text,
      folder: posix.dirname(path),
    }));
    this.configuration = entries.map(({ path }) => path);

    this.follow(commandsOf(run), repository.prefix);
    for (const { path, text } of texts)
      if (CI_FILE.test(path)) this.follow(stepsOf(path, text).flatMap(checksOf), '');
    for (const { path, text, folder } of texts) {
      const tasks = HAS_TASKS.test(path) ? tasksOf(path, text) : undefined;
      for (const name of tasks?.names ?? []) {
        if (tasks && this.calls.has(`${tasks.program} ${name}`))
          this.follow(tasks.script(name).commands, folder);
      }
      const settings = readerOf(path)?.read(text) ?? [];
      for (const { name, value } of settings) if (PRELOAD_SETTING.test(name)) this.preload(value, folder);
      this.preloadOptions(settings.map(({ value }) => value).join(' '), folder);
    }
  }

  /** One finding for each file whose change can weaken the run. */
  findings(files: ChangedFile[], oldTests: string[]): Finding[] {
    const isScript = (path: string): boolean =>
      this.scripts.has(path) || (path.endsWith('.sh') && CHECK.test(posix.basename(path)));
    const changed = files.filter(({ before, after }) =>
      [before, after].some((entry) => entry && (holdsHarness(entry.path) || isScript(entry.path))),
    );
    const texts = this.read(changed.flatMap(({ before, after }) => [before ?? [], after ?? []].flat()));
    const textOf = (entry?: Entry): string => (entry && texts.get(entry)) ?? '';
    const steps = (side: keyof ChangedFile): Step[] =>
      changed.flatMap(({ [side]: entry }) =>
        entry && CI_FILE.test(entry.path) ? stepsOf(entry.path, textOf(entry)) : [],
      );
    const [oldSteps, newSteps] = [steps('before'), steps('after')];
    const settingsOf = (side: keyof ChangedFile): (Setting & { file: ChangedFile; folder: string })[] =>
      changed.flatMap((file) => {
        const path = file[side]?.path ?? '';
        const reader = readerOf(path);
        const matters = reader && oldTests.some((test) => reader.tests.test(test));
        return matters
          ? reader
              .read(textOf(file[side]))
              .map((setting) => ({ ...setting, file, folder: posix.dirname(path) }))
          : [];
      });
    const [oldSettings, newSettings] = [settingsOf('before'), settingsOf('after')];

    const effectsOf = (file: ChangedFile, path: string): string[] => {
      const [old, now] = [textOf(file.before), textOf(file.after)];
      if (CI_FILE.test(path)) return stepEffects(path, oldSteps, newSteps);
      if (path === SETTINGS_PATH) return gateEffects(old, now);
      if (isScript(path)) return scriptEffects(shellScript(old), shellScript(now));
      const nearby = ({ folder }: { folder: string }): boolean => folder === posix.dirname(path);
      const own = new Set<Setting>(
        [...oldSettings, ...newSettings].filter((setting) => setting.file === file),
      );
      return [
        ...(HAS_TASKS.test(path) ? this.taskEffects(path, old, now) : []),
        ...settingEffects(oldSettings.filter(nearby), newSettings.filter(nearby), (setting) =>
          own.has(setting),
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
      const diff = diffFiles(this.repository.root, [file])
        .map((lines) => unified(lines))
        .join('');
      return { kind: 'run-changed', subject: path, why, diff };
    });
  }

  private taskEffects(path: string, oldText: string, newText: string): string[] {
    const [old, now] = [tasksOf(path, oldText), tasksOf(path, newText)];
    return old.names
      .filter((name) => this.calls.has(`${old.program} ${name}`))
      .flatMap((name) => scriptEffects(old.script(name), now.script(name)));
  }

  private read<T extends Pick<Entry, 'path' | 'id'>>(entries: T[]): Map<T, string> {
    const blobs = readBlobs(
      this.repository.root,
      entries.map(({ id }) => id),
    );
    return new Map(
      entries.map((entry) => {
        const bytes = blobs.get(entry.id) ?? Buffer.alloc(0);
        if (bytes.length > MAX_FILE_BYTES)
          throw new Error(`${entry.path} says how tests are run, and is over the limit of 1 MiB.`);
        return [entry, decodeText(bytes)];
      }),
    );
  }

  private follow(commands: Command[], folder: string): void {
    for (const { words, text } of commands) {
      const [program = '', ...rest] = words.filter((word) => !/^\w+=/.test(word));
      const argument = rest.find((word) => !word.startsWith('-')) ?? '';
      const path = posix.join(folder, program);
      this.calls.add(`${program} ${argument}`);
      if (this.oldFiles.has(path) && SHELL_SCRIPT.test(path)) this.scripts.add(path);
      const started = /^(node|tsx|python[\d.]*)$/.test(program) ? argument : program;
      if (/run.?tests?|tests?.?run|^(scripts|tools|bin)\/test/i.test(started) && !SHELL_SCRIPT.test(started))
        this.preload(started, folder);
      this.preloadOptions(text, folder);
    }
  }

  private preloadOptions(text: string, folder: string): void {
    for (const [, name = ''] of text.matchAll(PRELOADS)) this.preload(name, folder);
  }

  private preload(name: string, folder: string): void {
    const path = posix.join(folder, name.replace('<rootDir>', '.'));
    const spellings = [
      path,
      `${path}.js`,
      `${path}.ts`,
      `${posix.join(folder, name.replaceAll('.', '/'))}.py`,
    ];
    for (const spelling of spellings) if (this.oldFiles.has(spelling)) this.preloaded.add(spelling);
  }
}

const shellScript = (text: string): ReturnType<typeof scriptOf> =>
  scriptOf(text, /^#!.* -\w*e/.test(text) ? [';', '\n'] : []);

/** The guard's own settings. Only the version of the gate is free. */
function gateEffects(old: string, now: string): string[] {
  const words = (text: string): string =>
    wordsOf(text.replace(/^gate=.*/m, ''))
      .join(' ')
      .replace(/\s+/g, ' ')
      .trim();
  return old === '' || words(old) === words(now)
    ? []
    : ['It changes what the guard runs and protects, or who may clear a finding.'];
}
