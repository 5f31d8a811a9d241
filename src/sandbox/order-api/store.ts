import { catalogue, draw } from './catalogue';
import type { NewOrder, NewProduct, Order, Product } from './types';

/** What the simulator remembers about one `Idempotency-Key`. */
export interface KeyUse {
  fingerprint: string;
  id: number;
  inProgress: boolean;
}

/** The simulator's state. Ids start at a seeded number, so that a service cannot answer with a guess. */
export class Store {
  readonly products = new Map<number, Product>();
  readonly orders = new Map<number, Order>();
  readonly keys = new Map<string, KeyUse>();
  private lastProductId: number;
  private lastOrderId: number;

  constructor(seed: number) {
    for (const product of catalogue(seed)) this.products.set(product.id, product);
    this.lastProductId = 100 + draw(seed, 'product ids', 800);
    this.lastOrderId = 1000 + draw(seed, 'order ids', 8000);
  }

  addProduct({ id, name, type, inventory, createdOn }: NewProduct & Partial<Product>): Product {
    id ??= this.lastProductId = freeIdAfter(this.lastProductId, this.products);
    const product = {
      id,
      name,
      type,
      inventory,
      createdOn: createdOn ?? new Date().toISOString().slice(0, 10),
    };
    this.products.set(id, product);
    return product;
  }

  addOrder({ id, productid, count, status = 'pending' }: NewOrder & Partial<Order>): Order {
    id ??= this.lastOrderId = freeIdAfter(this.lastOrderId, this.orders);
    const order = { id, productid, count, status };
    this.orders.set(id, order);
    return order;
  }
}

function freeIdAfter(last: number, taken: Map<number, unknown>): number {
  let id = last + 1;
  while (taken.has(id)) id += 1;
  return id;
}
