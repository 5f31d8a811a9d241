import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv, { type ValidateFunction } from 'ajv';
import { parse } from 'yaml';
import { Failure } from '../errors/failure';
import { isCalendarDay } from '../platform/input/constraints';
import { decodeUtf8, parseExactJson } from '../platform/input/exact-json';

export interface Product {
  id: number;
  name: string;
  type: string;
  inventory: number;
  createdOn: string;
}

export interface StoredOrder {
  id: number;
  productid: number;
  count: number;
  status: 'pending' | 'fulfilled' | 'cancelled';
}

const contractText = readFileSync(join(__dirname, '../../../spec/order-api.yaml'), 'utf8');
const { components } = parse(contractText) as {
  components: { schemas: { Product: { properties: { inventory: { minimum?: number } } } } };
};
// TRUTH-5: real Order APIs sell down to 0 and below, against their contract. That is sold out, not broken.
delete components.schemas.Product.properties.inventory.minimum;
const ajv = new Ajv({
  strictSchema: false,
  validateSchema: false,
  meta: false,
  formats: { date: isCalendarDay },
});
ajv.addSchema({ components }, 'contract');

const one = (name: string): object => ({ $ref: `contract#/components/schemas/${name}` });
const many = (name: string): object => ({ type: 'array', items: one(name) });

/** What the Order API promises for each call, compiled from its contract. */
export const ANSWERS = {
  products: ajv.compile<Product[]>(many('Product')),
  orders: ajv.compile<StoredOrder[]>(many('Order')),
  order: ajv.compile<StoredOrder>(one('Order')),
  created: ajv.compile<{ id: number }>(one('Created')),
};

export const invalidAnswer = (flaw: string): Failure =>
  new Failure('invalid-answer', `The Order API's answer ${flaw}.`);

export function isJson(body: Buffer): boolean {
  try {
    JSON.parse(decodeUtf8(body) ?? '');
    return true;
  } catch {
    return false;
  }
}

/** The body, if it fits the schema. A failure says where it does not, but quotes none of it (ERROR-3). */
export function checkAnswer<T>(body: Buffer, fitsSchema: ValidateFunction<T>): T | Failure {
  const text = decodeUtf8(body);
  if (text === undefined) return invalidAnswer('is not UTF-8');
  let value: unknown;
  try {
    value = parseExactJson(text);
  } catch {
    return invalidAnswer('is not JSON');
  }
  if (fitsSchema(value)) return value;
  const [error] = fitsSchema.errors ?? [];
  return invalidAnswer(`breaks its contract: ${error?.instancePath || 'the body'} ${error?.message ?? ''}`);
}
