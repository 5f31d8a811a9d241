import { kindOf } from '../files';
import type { Prices } from '../usage/usage';
import { DEFAULT_TIMEOUTS, type Launch, type Run } from './experiment';
import { type Field, type Fields, given } from './field';
import { foldersOf, pathFrom } from './folders';
import { readUsage } from './read-usage';
import { quoted } from './suggestion';

const MAX_RUNS = 1000;
const MAX_NAME_CHARS = 200;
// prettier-ignore
const RUN_KEYS = [
  'id', 'group', 'dir', 'setup', 'cmd', 'usage', 'model', 'env', 'passEnv', 'share',
  'setupTimeoutSeconds', 'startTimeoutSeconds', 'suiteTimeoutSeconds',
] as const;

type RunFields = Fields<(typeof RUN_KEYS)[number]>;

function variableName(name: string, field: Field): string {
  if (!/^[A-Za-z_]\w*$/.test(name)) field.report(`${quoted(name)} is not the name of a variable.`);
  return name;
}

function readEnvironment({ env, passEnv }: RunFields): Record<string, string> {
  const passed = (passEnv?.list() ?? []).flatMap((item): [string, string][] => {
    const name = item.text();
    if (name === undefined) return [];
    const value = process.env[variableName(name, item)];
    if (value === undefined) item.report(`passEnv: ${name} is not set in your environment.`);
    return [[name, value ?? '']];
  });
  const stated = [...(env?.entries() ?? [])].map(([name, value]): [string, string] => [
    variableName(name, value),
    value.raw() ?? '',
  ]);
  return Object.fromEntries([...passed, ...stated]);
}

function readShare(field: Field | undefined, base: string): string[] {
  return (field?.list() ?? []).map((item) => {
    const path = pathFrom(base, item.text() ?? '');
    if (kindOf(path) === 'missing') item.report(`share: ${path} does not exist.`);
    return path;
  });
}

function readLaunch(own: RunFields, defaults: RunFields, base: string): Omit<Launch, 'dir'> {
  const keys = { ...defaults, ...own };
  const seconds = (key: keyof typeof DEFAULT_TIMEOUTS): number =>
    keys[key]?.number({ min: 1, max: 86_400 }) ?? DEFAULT_TIMEOUTS[key];
  return {
    setup: keys.setup?.raw()?.trim() || undefined,
    cmd: keys.cmd?.text() ?? '',
    env: { ...readEnvironment(defaults), ...readEnvironment(own) },
    share: readShare(keys.share, base),
    setupTimeoutSeconds: seconds('setupTimeoutSeconds'),
    startTimeoutSeconds: seconds('startTimeoutSeconds'),
    suiteTimeoutSeconds: seconds('suiteTimeoutSeconds'),
  };
}

function readName(field?: Field): string | undefined {
  const name = field?.text()?.normalize();
  if (field && name && name.length > MAX_NAME_CHARS) {
    field.report(`${field.name} is longer than ${MAX_NAME_CHARS} characters.`);
  }
  return name;
}

export interface RunsContext {
  base: string;
  prices: Prices;
  defaults?: Field;
}

/** Every run of the list, with defaults applied and globs expanded, and the name of every group. */
export function readRuns(list: Field, { base, prices, ...context }: RunsContext): [Run[], string[]] {
  const defaults = context.defaults?.fields(RUN_KEYS) ?? {};
  const runs: Run[] = [];
  const groups = new Set<string>();
  const firstLines = new Map<string, number>();

  for (const entry of list.list('A run')) {
    const own = entry.fields(RUN_KEYS);
    if (!entry.isMapping && !entry.isEmpty) continue;
    const keys = { ...defaults, ...own };
    const [id, group, model] = [readName(keys.id), readName(keys.group), given(keys.model)?.text()];
    const launch = readLaunch(own, defaults, base);
    const found = keys.dir ? foldersOf(keys.dir, base) : [];
    const needsId = !keys.dir || found.some(({ defaultId }) => defaultId === undefined);
    for (const key of [...(needsId ? (['id'] as const) : []), 'group', 'dir', 'cmd'] as const) {
      if (!keys[key]) entry.report(`This run has no "${key}", and "defaults" gives none.`);
    }

    // An entry without a folder is still read, so that all of its mistakes are reported at once.
    const folders = found.length > 0 ? found : [{ dir: '', fill: (text: string) => text }];
    for (const { dir, fill, defaultId } of folders) {
      const runId = id === undefined ? defaultId : fill(id);
      const firstLine = runId === undefined ? undefined : firstLines.get(runId);
      const idField = own.id ?? entry;
      if (runId !== undefined && firstLine !== undefined) {
        const hint = found.length > 1 ? ' Under a glob, put {name} or {parent} in the id.' : '';
        idField.report(`Duplicate id ${quoted(runId)}, first used on line ${firstLine}.${hint}`);
      } else if (runId !== undefined) firstLines.set(runId, idField.line);

      const locate = (path: string): string => pathFrom(base, fill(path));
      const usage = readUsage(keys.usage, { prices, model, locate });
      if (group !== undefined) groups.add(fill(group));
      runs.push({ id: runId ?? '', group: fill(group ?? ''), launch: { dir, ...launch }, usage });
      if (runs.length > MAX_RUNS) {
        entry.report(`An experiment may have at most ${MAX_RUNS} runs.`);
        return [runs, [...groups]];
      }
    }
  }
  return [runs, [...groups]];
}
