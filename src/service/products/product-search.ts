import { Injectable } from '@nestjs/common';
import { Failure } from '../errors/failure';
import { Publisher } from '../events/publisher';
import type { Trace } from '../observability/trace';
import type { Product } from '../order-api/contract';
import { OrderApi, type ProductFilter } from '../order-api/order-api';

@Injectable()
export class ProductSearch {
  constructor(
    private readonly orderApi: OrderApi,
    private readonly publisher: Publisher,
  ) {}

  async find(filter: ProductFilter, trace: Trace): Promise<Product[]> {
    const received = await this.orderApi.findProducts(filter, trace);
    // Every product is checked, also those past the page.
    for (const product of received) demandMatch(product, filter);

    const page = received.slice(0, filter.pageSize).map(fiveFields);
    const [first] = page;
    // EVENT-1 and EVENT-4: the first product only, and the caller waits for the broker.
    if (first) await this.publisher.publish({ id: first.id, name: first.name, inventory: first.inventory });
    return page;
  }
}

/** SEARCH-2 */
function fiveFields({ id, name, type, inventory, createdOn }: Product): Product {
  return { id, name, type, inventory, createdOn };
}

/** SEARCH-3. Dropping the stray product instead would hide that the Order API cannot be trusted. */
function demandMatch({ id, type, createdOn }: Product, filter: ProductFilter): void {
  if (filter.type !== undefined && type !== filter.type) {
    throw new Failure(
      'filter-violated',
      `The Order API returned product ${id} of type ${type}, not ${filter.type}.`,
    );
  }
  if (createdOn < filter.fromDate || createdOn > filter.toDate) {
    throw new Failure(
      'filter-violated',
      `The Order API returned product ${id} of ${createdOn}, outside the dates asked for.`,
    );
  }
}
