// What a rule may look like when it arrives as JSON.
import { Ajv, type ErrorObject } from 'ajv';
import type { BrokerRule } from '../kafka/capture-broker';
import { routes } from '../order-api/contract';
import { MANNERS, type Manners } from '../order-api/manners';
import type { Rule } from '../order-api/types';

/** A request that the control port cannot act on. Its message is the answer. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

interface Fields {
  properties?: Record<string, object>;
  required?: string[];
}

const ONE_HOUR_MS = 3_600_000;
const lasting = (name: string): Fields => ({
  properties: { [name]: { type: 'integer', minimum: 0, maximum: ONE_HOUR_MS } },
  required: [name],
});
const ANSWER: Fields = {
  properties: {
    status: { type: 'integer', minimum: 200, maximum: 599 },
    body: {},
    rawBody: { type: 'string' },
    html: { type: 'boolean' },
    ...lasting('delayMs').properties,
    headers: {
      type: 'object',
      // Node refuses to send `Trailer` with a body of known length.
      propertyNames: { pattern: '^(?![Tt][Rr][Aa][Ii][Ll][Ee][Rr]$)[A-Za-z0-9-]+$' },
      additionalProperties: { type: 'string', pattern: '^[ -~]*$' },
    },
  },
  required: ['status'],
};
const ajv = new Ajv({ allErrors: true, verbose: true });

function explain({ instancePath, message = 'is invalid', params, data, propertyName }: ErrorObject): string {
  const field = instancePath.slice(1) || (propertyName ? 'a name' : 'the body');
  if ('additionalProperty' in params) return `this fault has no field "${String(params.additionalProperty)}"`;
  if ('missingProperty' in params) return `"${String(params.missingProperty)}" is missing`;
  const expected =
    'allowedValues' in params ? `must be one of ${JSON.stringify(params.allowedValues)}` : message;
  return `${field} ${expected}, found ${JSON.stringify(data)}`;
}

function check(schema: object, json: unknown): void {
  const validate = ajv.compile(schema);
  ajv.removeSchema(schema);
  if (validate(json)) return;
  const problems = (validate.errors ?? []).filter(
    ({ keyword }) => !['if', 'propertyNames'].includes(keyword),
  );
  throw new Refusal(400, `${problems.map(explain).join('; ')}.`);
}

function ruleReader(shared: Fields, faults: Record<string, Fields>): (json: unknown) => unknown {
  return (json) => {
    const name = (json as { fault?: unknown } | null)?.fault;
    const fields = typeof name === 'string' && Object.hasOwn(faults, name) ? faults[name] : undefined;
    if (!fields) {
      const found = name === undefined ? 'none' : JSON.stringify(name);
      throw new Refusal(
        400,
        `A rule needs a "fault", one of ${Object.keys(faults).join(', ')}; found ${found}.`,
      );
    }
    const schema = {
      type: 'object',
      additionalProperties: false,
      properties: {
        fault: {},
        times: { type: 'integer', minimum: 1 },
        ...shared.properties,
        ...fields.properties,
      },
      required: [...(shared.required ?? []), ...(fields.required ?? [])],
    };
    check(schema, json);
    return json;
  };
}

const route = { enum: routes() };
const on = { if: { type: 'array' }, then: { type: 'array', minItems: 1, items: route }, else: route };

export const readOrderApiRule = ruleReader(
  { properties: { on }, required: ['on'] },
  {
    answer: ANSWER,
    'store-then-answer': ANSWER,
    hang: {},
    'store-then-hang': {},
    drop: {},
    'store-then-drop': {},
    'drop-mid-body': {},
    delay: lasting('delayMs'),
    trickle: lasting('durationMs'),
    none: {},
  },
) as (json: unknown) => Rule;

export function readManners(json: unknown): Manners {
  const properties = {
    ...Object.fromEntries(Object.keys(MANNERS).map((name) => [name, { type: 'boolean' }])),
    gatewayTimeoutMs: { type: 'integer', minimum: 1, maximum: ONE_HOUR_MS },
  };
  check({ type: 'object', propertyNames: { enum: Object.keys(properties) }, properties }, json);
  return json as Manners;
}

export const readKafkaRule = ruleReader(
  {},
  {
    'ack-late': lasting('delayMs'),
    reject: { properties: { errorCode: { type: 'integer', minimum: 1, maximum: 32_767 } } },
    silent: {},
    drop: {},
  },
) as (json: unknown) => BrokerRule;
