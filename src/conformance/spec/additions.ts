// What the rules speak of. Any other operation or field in the API documents is a team's addition, which the suite
// holds to those documents and to the team's scenarios alone.
import type { Route } from '../../sandbox/order-api/simulator';
import { type Fields, fieldsOf, omit } from '../json';
import type { Operation } from './operations';
import { exampleOf, type Schema } from './schema';

export const PRODUCT_FIELDS = ['id', 'name', 'type', 'inventory', 'createdOn'];
export const ORDER_FIELDS = ['id', 'productid', 'count', 'status'];
export const STATED_ROUTES: Route[] = [
  'GET /products',
  'POST /products',
  'GET /orders',
  'GET /orders/{id}',
  'POST /orders',
];

const COMMON_INPUTS = ['Idempotency-Key', 'X-Request-Id', 'traceparent'];
const STATED: Record<string, { inputs: string[]; outputs?: string[] } | undefined> = {
  'GET /findAvailableProducts': {
    inputs: ['from-date', 'to-date', 'type', 'pageSize'],
    outputs: PRODUCT_FIELDS,
  },
  'GET /orders': { inputs: ['orderId'], outputs: ORDER_FIELDS },
  'POST /products': { inputs: ['name', 'type', 'inventory'], outputs: ['id'] },
  'POST /orders': { inputs: ['productid', 'count'], outputs: ['id'] },
  'GET /monitor/{id}': { inputs: ['id'] },
  'GET /health': { inputs: [] },
  'GET /ready': { inputs: [] },
};

export const isAddedOperation = (operation: string): boolean => !Object.hasOwn(STATED, operation);

export function isAddedInput(operation: string, name: string): boolean {
  return ![...COMMON_INPUTS, ...(STATED[operation]?.inputs ?? [])].includes(name);
}

/** A body, or each item of a list, without the fields that only its schema names. */
export function withoutAddedFields(body: unknown, operation: string, schema: Schema = {}): unknown {
  if (Array.isArray(body)) return body.map((item) => withoutAddedFields(item, operation, schema.items));
  const stated = STATED[operation]?.outputs ?? [];
  const added = Object.keys(schema.properties ?? {}).filter((name) => !stated.includes(name));
  return omit(body, added);
}

/** An example of each field that a team's Order API must send in a list, beyond those that the rules name. */
export function addedFieldsOf(list: Operation | undefined, stated: string[]): Fields {
  const { required = [], properties = {} } = list?.responses.get(200)?.items ?? {};
  const [item] = [list?.example].flat();
  const added = required.filter((name) => !stated.includes(name));
  return Object.fromEntries(added.map((name) => [name, fieldsOf(item)[name] ?? exampleOf(properties[name])]));
}
