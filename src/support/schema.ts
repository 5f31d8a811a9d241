import { Ajv, type ErrorObject } from 'ajv';
import { closest, distance } from 'fastest-levenshtein';
import { clip } from './text';
import { isRecord } from './values';

/** JSON Schema. A `description` says what is expected, in place of the words made from the keywords. */
export interface Schema {
  type?: string | string[];
  description?: string;
  properties?: Record<string, Schema>;
  additionalProperties?: boolean | Schema;
  items?: Schema;
  /** Other words for this key, which no edit distance would find. */
  synonyms?: string[];
  [keyword: string]: unknown;
}

export type Path = readonly (string | number)[];

export interface Problem {
  path: Path;
  message: string;
}

// Each schema is used a few times, so compiling it quickly matters more than running it quickly.
const QUICK = { meta: false, validateSchema: false, inlineRefs: false, code: { optimize: false } };
const ajv = new Ajv({ ...QUICK, strict: false, allErrors: true, verbose: true, validateFormats: false });

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a mapping of keys to values',
};

export const quoted = (text: string): string => JSON.stringify(clip(text, 120));

/** `Did you mean "cmd"?`, or the choices when none is near. */
export function suggestion(found: string, choices: readonly string[]): string {
  const plain = (word: string): string => clip(word, 200).toLowerCase().replace(/[-_ ]/g, '');
  const [word, words] = [plain(found), choices.map(plain)];
  const nearest = words.length > 0 ? closest(word, words) : '';
  const meant = distance(word, nearest) <= Math.max(2, word.length / 4) && choices[words.indexOf(nearest)];
  return meant ? `Did you mean ${quoted(meant)}?` : `Expected one of: ${choices.join(', ')}.`;
}

function shown(value: unknown): string {
  if (value === null || value === undefined || value === '') return 'nothing';
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'a mapping';
  return typeof value === 'string' ? quoted(value) : JSON.stringify(value);
}

function expectation({ keyword, message = '' }: ErrorObject, schema: Schema): string {
  if (schema.description && !schema.description.endsWith('.')) return `expected ${schema.description}`;
  if (keyword !== 'type') return message;
  return `expected ${[schema.type]
    .flat()
    .map((type = '') => TYPE_NAMES[type] ?? type)
    .join(' or ')}`;
}

function problemOf(error: ErrorObject): Problem {
  const { keyword, data, propertyName } = error;
  const schema = error.parentSchema as Schema;
  const params = error.params as Record<string, string>;
  const steps = error.instancePath.split('/').slice(1);
  const path = steps.map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
  const name = path.findLast((step) => !/^\d+$/.test(step));
  const about = (text: string): string => `${name ?? 'The file'}: ${text}`;

  if (keyword === 'additionalProperties') {
    const key = params.additionalProperty ?? '';
    const known = Object.entries(schema.properties ?? {});
    const meant = known.find(([, { synonyms }]) => synonyms?.includes(key))?.[0] ?? key;
    const hint = suggestion(meant, Object.keys(schema.properties ?? {}));
    return { path: [...path, key], message: `Unknown key ${quoted(key)}. ${hint}` };
  }
  if (keyword === 'required') return { path, message: about(`"${params.missingProperty}" is missing.`) };
  if (keyword === 'enum') {
    const hint = suggestion(isRecord(data) ? '' : String(data), (schema.enum as unknown[]).map(String));
    return { path, message: about(`${shown(data)} is not known. ${hint}`) };
  }
  return {
    path: propertyName === undefined ? path : [...path, propertyName],
    message: about(`${expectation(error, schema)}, found ${shown(data)}.`),
  };
}

/** Every way in which a value breaks a schema, in words. */
export function schemaProblems(schema: Schema, value: unknown): Problem[] {
  const validate = ajv.compile(schema);
  const errors = validate(value) ? [] : (validate.errors ?? []);
  return errors.filter(({ keyword }) => !['if', 'propertyNames'].includes(keyword)).map(problemOf);
}
