// Which changes to a runner's settings can weaken a run.
import { effectOf, isStricter, RELAXING_OPTION, withoutHarmless } from './options';

/** A list is one setting for each of its items. */
export interface Setting {
  name: string;
  value: string;
}

/** These change what is printed, or how fast. */
const COSMETIC =
  /(^|\.)(verbose|silent|reporters?|outputFile|displayName|colou?rs?|notify|watch\w*|cache_?[dD]ir\w*|bail|coverage(Directory|Reporters|Provider)|coverage\.(provider|reportsDirectory)|maxWorkers|maxParallelForks|maxHeapSize|forkCount|reuseForks|trimStackTrace|testLogging|finalizedBy|reports|markers|minversion|required_plugins|log_\w+|junit_\w+|console_output_style|deps|envlist|description|\$schema)(\.|$)/;
/** Lists of what runs: a longer one runs more. */
const SELECTS =
  /(^|\.)(testMatch|testRegex|roots|projects|includes?|testpaths|python_(files|classes|functions)|groups|includeTags|paths|branches|types)$/;
/** Settings that only take something away. */
const RELAXES =
  /ignore|exclude|skip|continue-?on-?error|allow_failure|retry|rerun|^(if|when|condition|except)$|^on\..*\.(paths|branches)$/i;
const DEMANDS = /threshold|fail.under|minimum/i;
const ADDS_STRICTNESS =
  /^(filterwarnings=error|(.*\.)?(useJUnitPlatform=|(test)?environment=node|(globals|xfail_strict|strict\w*|errorOn\w+|collectCoverage|coverage\.enabled)=true))$/i;
const OFF =
  /(ignore\w*|skip\w*|continue-?on-?error|allow_failure|collectCoverage)=false$|^if=(\$\{\{ *)?(always|success|! *cancelled)\(\)( *\}\})?$/i;

const spelled = ({ name, value }: Setting): string => `${name}=${value}`;
const shown = ({ name, value }: Setting): string => `"${[name, value].filter(Boolean).join(': ')}"`;

function matters(setting: Setting): boolean {
  if (/reporters?=(\.|<rootDir>).*\.[cm]?[jt]s$/.test(spelled(setting))) return true;
  const isHarmless = setting.value.startsWith('-') && withoutHarmless(setting.value.split(' ')).length === 0;
  return !isHarmless && !COSMETIC.test(setting.name) && !OFF.test(spelled(setting));
}

const valuesOf = (name: string, settings: Setting[]): string[] =>
  settings.filter((setting) => setting.name === name).map(({ value }) => value);

/** `old` and `now` hold all settings, so that one which moves to another file is no change. */
export function settingEffects<T extends Setting>(
  old: T[],
  now: T[],
  isReported: (setting: T) => boolean = () => true,
): string[] {
  const beyond = (some: T[], others: T[]): T[] => {
    const known = new Set(others.map(spelled));
    return some.filter((setting) => !known.has(spelled(setting)) && matters(setting) && isReported(setting));
  };
  const added = beyond(now, old).filter(({ name, value }) => {
    const before = valuesOf(name, old);
    if (DEMANDS.test(name)) return !before.every((least) => Number(value) >= Number(least));
    const selectsMore = SELECTS.test(name) && before.length > 0 && !value.startsWith('!');
    return !selectsMore && !isStricter(value) && !ADDS_STRICTNESS.test(spelled({ name, value }));
  });
  const removed = beyond(old, now).filter(({ name, value }) => {
    const isGone = valuesOf(name, now).length === 0;
    if (DEMANDS.test(name)) return isGone;
    if (RELAXING_OPTION.test(value) || (RELAXES.test(name) && (isGone || !SELECTS.test(name)))) return false;
    return !added.some((setting) => setting.name === name);
  });
  const effect = ({ name, value }: Setting): string =>
    value.startsWith('-') ? effectOf(value, name) : effectOf(name, value);
  return [
    ...added.map((setting) => `${shown(setting)} is new, and ${effect(setting)}.`),
    ...removed.map((setting) => `${shown(setting)} is gone, which ${effect(setting)}.`),
  ];
}

/** The leaves of parsed JSON or YAML. */
export function settingsIn(value: unknown, name = '', depth = 0): Setting[] {
  if (value === undefined) return [];
  if (typeof value !== 'object' || value === null || depth > 20) {
    return [{ name, value: typeof value === 'string' ? value : JSON.stringify(value) }];
  }
  if (Array.isArray(value)) return value.flatMap((item) => settingsIn(item, name, depth + 1));
  return Object.entries(value).flatMap(([key, item]) =>
    settingsIn(item, name ? `${name}.${key}` : key, depth + 1),
  );
}
