// Compiled by package.test.ts, and never run.
import { createClient } from 'product-bff/client';

const bff = createClient('/api');
const result = await bff.createOrder({ productid: 1, count: 2 });

export const shown: number | string = result.outcome === 'created' ? result.id : result.message;
export const key: string = result.key;
// @ts-expect-error Only a created result has an id.
export const id: number = result.id;
// @ts-expect-error The contract has no such type.
await bff.createProduct({ name: 'Yo-yo', type: 'toy', inventory: 1 });
// @ts-expect-error A search needs its dates.
await bff.findProducts({ type: 'book' });
