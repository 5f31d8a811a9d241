import { basename, dirname, resolve } from 'node:path';
import type { Level } from '../../conformance/run-result';
import { kindOf, messageOf } from '../files';
import type { Experiment, Kit } from './experiment';
import { Field, given } from './field';
import { pathFrom } from './folders';
import { readKit } from './read-kit';
import { readRuns } from './read-runs';
import { readPrices } from './read-usage';
import { Source } from './source';
import { quoted, suggestion } from './suggestion';

const KEYS = ['title', 'note', 'kit', 'level', 'baseline', 'k', 'prices', 'defaults', 'runs'] as const;
const LEVELS: Level[] = ['core', 'production'];
const DEFAULT_K = 3;

function kitOf(field: Field | undefined, base: string): Kit | undefined {
  const text = field?.text();
  if (text === undefined) return undefined;
  const dir = pathFrom(base, text);
  try {
    if (kindOf(dir) !== 'folder') throw new Error(`there is no folder ${dir}.`);
    return readKit(dir);
  } catch (error) {
    field?.report(`kit: ${messageOf(error)}`);
    return undefined;
  }
}

function choiceOf<T extends string>(field: Field | undefined, choices: T[], what: string): T | undefined {
  const text = field?.text()?.normalize();
  const choice = choices.find((other) => other === text);
  if (field && text !== undefined && choice === undefined && choices.length > 0) {
    field.report(`${field.name}: ${quoted(text)} is not ${what}. ${suggestion(text, choices)}`);
  }
  return choice;
}

/** Reads the file and all that it names. Throws one error that lists every mistake with its line. */
export function readExperiment(file: string): Experiment {
  const source = new Source(file);
  const base = dirname(resolve(file));
  const root = new Field(source, source.root, 'The experiment', 1);
  const keys = root.fields(KEYS);

  const context = { base, prices: readPrices(keys.prices), defaults: keys.defaults };
  const [runs, groups] = keys.runs ? readRuns(keys.runs, context) : [[], []];
  if (!keys.runs?.list().length) (keys.runs ?? root).report('Expected "runs", a list of at least one run.');

  const kit = kitOf(given(keys.kit), base);
  const experiment = {
    file: resolve(file),
    title: given(keys.title)?.text() ?? basename(file),
    note: given(keys.note)?.text(),
    level: choiceOf(given(keys.level), LEVELS, 'a level') ?? kit?.level ?? 'core',
    kit,
    baseline: choiceOf(given(keys.baseline), groups, 'the group of any run'),
    k: keys.k?.number({ min: 1, max: 100, whole: true }) ?? DEFAULT_K,
    runs,
  };
  source.throwIfMistaken();
  return experiment;
}
