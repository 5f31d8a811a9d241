// How the base runs its tests: the runner's configuration, the test scripts and the steps of its CI.
import { posix } from 'node:path';
import { decodeText } from '../../support/files';
import type { Entry } from '../changes/changed-files';
import { readBlobs } from '../git';
import type { Repository } from '../repository';
import { CHECK, checksOf, CI_FILE, stepsOf } from './ci-steps';
import { commandsOf, type Command } from './commands';
import { readerOf } from './configuration';
import { isChore, isKnownCheck, isLinter } from './scripts';
import { HAS_TASKS, tasksOf } from './tasks';
import { LISTS_WORKSPACES } from './workspaces';

const MAX_FILE_BYTES = 1024 * 1024;
const PRELOADS =
  /(?:--require|--import|--config|--env-file|-loader|reporters?|(?<!\S)-[crp])[= ]+["']?([\w./-]+)/g;
const PRELOAD_SETTING =
  /setup|teardown|environment|runner|processor|sequencer|serializers|reporters|require|import|preset|pytest11/i;
const SHELL_SCRIPT = /(\.(ba)?sh|(^|\/)(?!gradlew|mvnw)[\w-]+)$/;
const STARTS_TESTS = /run.?tests?|tests?.?run|^(scripts|tools|bin)\/test/i;
/** A task runner such as `run-s test:*` calls these without naming them. The others are for a person's desk. */
const TEST_TASK = /^(check$|test\b(?!.*(watch|debug|update|\bui\b|dev)))/;

export interface Harness {
  /** The files that hold settings, tasks or CI steps. */
  configuration: string[];
  /** The tasks of each package.json and Makefile that check something. */
  tasks: Map<string, string[]>;
  /** Shell scripts that do. */
  scripts: Set<string>;
  /** The project's files that the runner loads, or that start it. */
  preloaded: Set<string>;
}

export const holdsHarness = (path: string): boolean =>
  [HAS_TASKS, CI_FILE, LISTS_WORKSPACES].some((name) => name.test(path)) || readerOf(path) !== undefined;

export function readTexts<T extends Pick<Entry, 'path' | 'id'>>(root: string, entries: T[]): Map<T, string> {
  const blobs = readBlobs(
    root,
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

/** Follows `run`, and the checks of CI, through tasks and shell scripts. `files` has the id of each path. */
export function harnessOf(
  { root, prefix }: Pick<Repository, 'root' | 'prefix'>,
  files: Map<string, string>,
  run: string,
): Harness {
  const entries = [...files].flatMap(([path, id]) =>
    holdsHarness(path) && !path.includes('node_modules/') ? { path, id } : [],
  );
  const texts = [...readTexts(root, entries)].map(([{ path }, text]) => ({
    path,
    text,
    folder: posix.dirname(path),
    ciChecks: CI_FILE.test(path) ? stepsOf(path, text).flatMap(checksOf) : undefined,
  }));
  const harness: Harness = {
    configuration: texts.filter(({ ciChecks }) => !ciChecks || ciChecks.length > 0).map(({ path }) => path),
    tasks: new Map(),
    scripts: new Set(),
    preloaded: new Set(),
  };
  /** Such as `npm unit`, and whether that is a check whatever it holds. */
  const calls = new Map<string, boolean>();

  const preload = (name: string, folder: string): void => {
    const path = posix.join(folder, name.replace('<rootDir>', '.'));
    const asPython = `${posix.join(folder, name.replaceAll('.', '/'))}.py`;
    for (const spelling of [path, `${path}.js`, `${path}.ts`, asPython])
      if (files.has(spelling) && !holdsHarness(spelling)) harness.preloaded.add(spelling);
  };
  const preloadOptions = (text: string, folder: string): void => {
    for (const [, name = ''] of text.matchAll(PRELOADS)) preload(name, folder);
  };
  const follow = (commands: Command[], folder: string, isSure = false): void => {
    for (const { words, text } of commands.filter((command) => !isChore(command))) {
      const [program = '', ...rest] = words.filter((word) => !/^\w+=/.test(word));
      const argument = rest.find((word) => !word.startsWith('-')) ?? '';
      const isCheck = isSure || CHECK.test(text);
      const call = `${program} ${argument}`;
      calls.set(call, isCheck || calls.get(call) === true);

      const path = posix.join(folder, program);
      const id = files.get(path);
      if (id && SHELL_SCRIPT.test(path) && !harness.scripts.has(path)) {
        const inner = commandsOf(
          decodeText(readBlobs(root, [id]).get(id)?.subarray(0, MAX_FILE_BYTES) ?? Buffer.alloc(0)),
        );
        if (!isCheck && !inner.some(isKnownCheck)) continue;
        harness.scripts.add(path);
        follow(inner, folder);
      }
      const started = /^(node|tsx|python[\d.]*)$/.test(program) ? argument : program;
      if (STARTS_TESTS.test(started) && !SHELL_SCRIPT.test(started)) preload(started, folder);
      if (isCheck && !isLinter({ text })) preloadOptions(text, folder);
    }
  };

  follow(commandsOf(run), prefix, true);
  for (const { ciChecks = [] } of texts) follow(ciChecks, '');
  for (const { path, text, folder } of texts) {
    const settings = readerOf(path)?.read(text) ?? [];
    for (const { name, value } of settings) if (PRELOAD_SETTING.test(name)) preload(value, folder);
    preloadOptions(settings.map(({ value }) => value).join(' '), folder);
    if (!HAS_TASKS.test(path)) continue;

    const { program, names, script } = tasksOf(path, text);
    const checks = names.filter((name, index) => {
      // Without a name, make takes its first task.
      const isCheck =
        calls.get(`${program} ${name}`) ??
        (index === 0 && program === 'make' ? calls.get('make ') : undefined);
      return (
        TEST_TASK.test(name) ||
        isCheck === true ||
        (isCheck === false && script(name).commands.some(isKnownCheck))
      );
    });
    harness.tasks.set(path, checks);
    for (const name of checks) follow(script(name).commands, folder, true);
  }
  return harness;
}
