// What rules and manners may look like when they arrive as JSON.
import { type Schema, schemaProblems } from '../../support/schema';
import type { BrokerRule } from '../kafka/faults';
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

const between = (minimum: number, maximum: number): Schema => ({ type: 'integer', minimum, maximum });
const ONE_HOUR_MS = 3_600_000;
const DURATION = between(0, ONE_HOUR_MS);
const lasting = (name: string): Schema => ({ properties: { [name]: DURATION }, required: [name] });
const ANSWER: Schema = {
  properties: {
    status: between(200, 599),
    body: {},
    rawBody: { type: 'string' },
    html: { type: 'boolean' },
    delayMs: DURATION,
    headers: {
      type: 'object',
      // Node refuses to send `Trailer` with a body of known length.
      propertyNames: {
        pattern: '^(?![Tt][Rr][Aa][Ii][Ll][Ee][Rr]$)[A-Za-z0-9-]+$',
        description: 'a header name other than Trailer',
      },
      additionalProperties: { type: 'string', pattern: '^[ -~]*$', description: 'printable ASCII' },
    },
  },
  required: ['status'],
};

function reader(schema: Schema): (json: unknown) => unknown {
  return (json) => {
    const problems = schemaProblems(schema, json).map(({ message }) =>
      message.replace(/^The file/, 'The body'),
    );
    if (problems.length > 0) throw new Refusal(400, problems.join(' '));
    return json;
  };
}

/** Which further fields a rule may have depends on its fault. */
function ruleSchema(faults: Record<string, Schema>, shared: Record<string, Schema> = {}): Schema {
  const common = { fault: { enum: Object.keys(faults) }, times: { type: 'integer', minimum: 1 }, ...shared };
  const allOf = Object.entries(faults).map(([fault, { properties, required = [] }]) => ({
    if: { properties: { fault: { const: fault } }, required: ['fault'] },
    then: { properties: { ...common, ...properties }, required, additionalProperties: false },
  }));
  return { type: 'object', properties: { fault: common.fault }, required: ['fault'], allOf };
}

const route = { enum: routes() };
const on = { if: { type: 'array' }, then: { minItems: 1, items: route }, else: route };

export const readOrderApiRule = reader(
  ruleSchema(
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
    { on },
  ),
) as (json: unknown) => Rule;

export const readKafkaRule = reader(
  ruleSchema({
    'ack-late': lasting('delayMs'),
    reject: { properties: { errorCode: between(1, 32_767) } },
    silent: {},
    drop: {},
  }),
) as (json: unknown) => BrokerRule;

export const readManners = reader({
  type: 'object',
  properties: {
    ...Object.fromEntries(Object.keys(MANNERS).map((name) => [name, { type: 'boolean' }])),
    gatewayTimeoutMs: between(1, ONE_HOUR_MS),
  },
  additionalProperties: false,
}) as (json: unknown) => Manners;
