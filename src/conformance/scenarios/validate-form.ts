import type { ErrorObject } from 'ajv';
import { fieldsOf, show } from '../json';
import { type Schema, schemaErrors } from '../spec/schema';

function describe({ instancePath, keyword, params, message = '' }: ErrorObject, value: unknown): string {
  const where = instancePath.slice(1) || 'the scenario';
  const steps = instancePath.split('/').slice(1);
  const found = steps.reduce((node, step) => (node as Record<string, unknown> | undefined)?.[step], value);
  const { additionalProperty, allowedValues } = fieldsOf(params);
  if (keyword === 'additionalProperties') return `${where} has the unknown field ${show(additionalProperty)}`;
  // The schema lets the name of a variable stand for a value of any type.
  if (String(fieldsOf(params).pattern).startsWith('^\\$'))
    return `${where} must not be text, and is ${show(found)}`;
  if (keyword === 'required') return `${where} ${message}`;
  return `${where} ${keyword === 'enum' ? `must be one of ${show(allowedValues)}` : message}, and is ${show(found)}`;
}

/** How a scenario, its variables filled in, breaks spec/scenario.schema.json. */
export function formProblems(schema: Schema, value: unknown): string[] {
  const errors = schemaErrors(schema, value).filter(({ keyword }) => keyword !== 'if');
  return [...new Set(errors.map((error) => describe(error, value)))].slice(0, 3);
}
