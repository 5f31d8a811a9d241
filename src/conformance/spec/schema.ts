import { Ajv, type ErrorObject } from 'ajv';
import { fullFormats } from 'ajv-formats/dist/formats';

export interface Schema {
  type?: string;
  format?: string;
  enum?: unknown[];
  minimum?: number;
  maximum?: number;
  multipleOf?: number;
  minLength?: number;
  maxLength?: number;
  pattern?: string;
  required?: string[];
  properties?: Record<string, Schema>;
  items?: Schema;
  example?: unknown;
  default?: unknown;
}

/** The widest integer that every service must hold. */
export const LARGEST_INT32 = 2 ** 31 - 1;

export const exampleOf = (schema?: Schema): unknown =>
  schema?.example ?? schema?.default ?? schema?.enum?.[0];

// Each schema is used only a few hundred times, so compiling it quickly matters more than running it quickly.
const QUICK = { meta: false, validateSchema: false, inlineRefs: false, code: { optimize: false } };
const ajv = new Ajv({ ...QUICK, strict: false, allErrors: true, formats: fullFormats });

export function schemaErrors(schema: Schema, value: unknown): ErrorObject[] {
  const validate = ajv.compile(schema);
  return validate(value) ? [] : (validate.errors ?? []);
}

/** How a value breaks a schema, in words, or `undefined` if it does not. */
export function breach(schema: Schema, value: unknown, name = 'body'): string | undefined {
  const said = schemaErrors(schema, value).map(({ instancePath, message = '', params }) => {
    const extra = 'additionalProperty' in params ? ` (${String(params.additionalProperty)})` : '';
    return `${name}${instancePath} ${message}${extra}`;
  });
  return said.length > 0 ? said.slice(0, 3).join('; ') : undefined;
}
