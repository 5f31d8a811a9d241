// The form of an experiment file.
import type { Level } from '../../conformance/run-result';
import type { Schema } from '../../support/schema';
import type { Price } from '../usage/usage';
import type { DEFAULT_TIMEOUTS } from './experiment';

export interface UsageEntry {
  tokens?: number;
  seconds?: number;
  costUsd?: number;
  log?: string;
}

export interface RunEntry extends Partial<typeof DEFAULT_TIMEOUTS> {
  id?: string;
  group?: string;
  dir?: string;
  setup?: string;
  cmd?: string;
  usage?: UsageEntry | string;
  model?: string;
  env?: Record<string, string | undefined>;
  passEnv?: (string | undefined)[];
  share?: (string | undefined)[];
}

/** A value that breaks the schema has been reported, and is `undefined`. */
export interface ExperimentFile {
  title?: string;
  note?: string;
  kit?: string;
  level?: Level;
  baseline?: string;
  k?: number;
  prices?: Record<string, Price | undefined>;
  defaults?: RunEntry;
  runs?: (RunEntry | undefined)[];
}

const mapping = (properties: Record<string, Schema>, more: Schema = {}): Schema => ({
  type: 'object',
  additionalProperties: false,
  properties,
  ...more,
});
const listOf = (items: Schema): Schema => ({ type: 'array', items });

const TEXT = { type: 'string', pattern: '^\\s*[^\\s\\0][^\\0]*$', description: 'text' };
/** An empty value overrides a default. */
const TEXT_OR_NONE = { type: 'string', pattern: '^[^\\0]*$', description: 'text', default: '' };
const NAME = { ...TEXT, maxLength: 200, description: 'text of up to 200 characters' };
const VARIABLE = { type: 'string', pattern: '^[A-Za-z_]\\w*$', description: 'the name of a variable' };
const AMOUNT = { type: 'number', minimum: 0, description: 'a number of 0 or more' };
const SECONDS = { type: 'number', minimum: 1, maximum: 86_400, description: 'a number from 1 to 86400' };

const USAGE = mapping(
  {
    tokens: { type: 'integer', minimum: 0, description: 'a whole number of 0 or more' },
    seconds: { ...AMOUNT, synonyms: ['time', 'duration'] },
    costUsd: { ...AMOUNT, synonyms: ['cost', 'usd'] },
    log: TEXT,
  },
  { type: ['string', 'object'], default: '' },
);

const RUN = mapping({
  id: { ...NAME, synonyms: ['name'] },
  group: NAME,
  dir: { ...TEXT, synonyms: ['directory', 'folder', 'path', 'glob', 'cwd'] },
  setup: { ...TEXT_OR_NONE, synonyms: ['build', 'install'] },
  cmd: { ...TEXT, synonyms: ['command', 'run', 'start'] },
  usage: USAGE,
  model: TEXT_OR_NONE,
  env: {
    type: 'object',
    propertyNames: VARIABLE,
    additionalProperties: TEXT_OR_NONE,
    synonyms: ['environment'],
  },
  passEnv: listOf(VARIABLE),
  share: { ...listOf(TEXT), default: [] },
  setupTimeoutSeconds: SECONDS,
  startTimeoutSeconds: SECONDS,
  suiteTimeoutSeconds: SECONDS,
});

const PRICE = mapping(
  { input: AMOUNT, cachedInput: AMOUNT, cacheWrite: AMOUNT, output: AMOUNT },
  { required: ['input', 'output'] },
);

export const EXPERIMENT = mapping({
  title: TEXT,
  note: TEXT,
  kit: TEXT,
  level: { enum: ['core', 'production'] },
  baseline: NAME,
  k: { type: 'integer', minimum: 1, maximum: 100, description: 'a whole number from 1 to 100' },
  prices: { type: 'object', additionalProperties: PRICE },
  defaults: RUN,
  runs: listOf(RUN),
});
