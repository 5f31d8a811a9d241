import { kindOf } from '../../support/files';
import { type Path, quoted } from '../../support/schema';
import { readLog } from '../usage/read-log';
import { usageOf } from '../usage/usage';
import { DEFAULT_TIMEOUTS, type Launch, type Run } from './experiment';
import { foldersOf } from './folders';
import type { ExperimentFile, RunEntry } from './schema';
import type { Source } from './source';

const MAX_RUNS = 1000;

/** An entry of a list with the file's defaults, and where each of its keys is written. */
interface Entry {
  own: RunEntry;
  keys: RunEntry;
  at: (key: keyof RunEntry) => Path;
}

function readLaunch(source: Source<ExperimentFile>, { own, keys, at }: Entry): Omit<Launch, 'dir'> {
  const env: Record<string, string> = {};
  for (const { passEnv = [], env: stated = {} } of [source.value.defaults ?? {}, own]) {
    for (const name of passEnv.filter((one) => one !== undefined)) {
      env[name] = process.env[name] ?? '';
      if (!(name in process.env))
        source.document.report(at('passEnv'), `passEnv: ${name} is not set in your environment.`);
    }
    Object.assign(env, stated);
  }
  const share = (keys.share ?? []).flatMap((path) => (path === undefined ? [] : source.locate(path)));
  for (const path of share) {
    if (kindOf(path) === 'missing') source.document.report(at('share'), `share: ${path} does not exist.`);
  }
  const { setupTimeoutSeconds, startTimeoutSeconds, suiteTimeoutSeconds } = { ...DEFAULT_TIMEOUTS, ...keys };
  const timeouts = { setupTimeoutSeconds, startTimeoutSeconds, suiteTimeoutSeconds };
  return { setup: keys.setup?.trim() || undefined, cmd: keys.cmd?.trim() ?? '', env, share, ...timeouts };
}

function runsOf(source: Source<ExperimentFile>, entry: Entry, path: Path): Run[] {
  const { keys, at } = entry;
  const { dir: pattern, id, group = '', model, usage = {} } = keys;
  const found = (pattern && source.attempt(at('dir'), () => foldersOf(pattern.trim(), source.base))) || [];
  const needsId = !('dir' in keys) || found.some(({ defaultId }) => defaultId === undefined);
  for (const key of [...(needsId ? ['id'] : []), 'group', 'dir', 'cmd']) {
    if (!(key in keys)) source.document.report(path, `This run has no "${key}", and "defaults" gives none.`);
  }
  const launch = readLaunch(source, entry);
  const { log, ...stated } = typeof usage === 'string' ? { log: usage } : usage;
  const prices = new Map(Object.entries(source.value.prices ?? {}));

  // An entry without a folder is still read, so that all of its mistakes are reported at once.
  const folders = found.length > 0 ? found : [{ dir: '', fill: (text: string) => text }];
  return folders.map(({ dir, fill, defaultId }) => {
    const logged = log ? source.attempt(at('usage'), () => readLog(source.locate(fill(log)))) : undefined;
    return {
      id: id === undefined ? (defaultId ?? '') : fill(id.trim().normalize()),
      group: fill(group.trim().normalize()),
      launch: { dir, ...launch },
      usage: usageOf(stated, logged, prices, model || undefined),
    };
  });
}

/** Every run of the list, with defaults applied and globs expanded. */
export function readRuns(source: Source<ExperimentFile>): Run[] {
  const { document, value } = source;
  const runs: Run[] = [];
  const firstUses = new Map<string, Path>();
  for (const [index, own] of (value.runs ?? []).entries()) {
    if (!own) continue;
    const path = ['runs', index];
    const at = (key: string): Path => (key in own ? [...path, key] : ['defaults', key]);
    const found = runsOf(source, { own, keys: { ...value.defaults, ...own }, at }, path);
    for (const { id } of found.filter((run) => run.id !== '')) {
      const first = firstUses.get(id);
      const hint = found.length > 1 ? ' Under a glob, put {name} or {parent} in the id.' : '';
      if (!first) firstUses.set(id, [...path, 'id']);
      else
        document.report(
          [...path, 'id'],
          `Duplicate id ${quoted(id)}, first used on line ${document.lineOf(first)}.${hint}`,
        );
    }
    if (runs.push(...found) > MAX_RUNS) {
      document.report(path, `An experiment may have at most ${MAX_RUNS} runs.`);
      break;
    }
  }
  return runs;
}
