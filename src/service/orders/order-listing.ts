import { Injectable } from '@nestjs/common';
import { Failure } from '../errors/failure';
import type { Trace } from '../observability/trace';
import type { StoredOrder } from '../order-api/contract';
import { OrderApi } from '../order-api/order-api';

export interface Order extends Omit<StoredOrder, 'status'> {
  status: 'pending' | 'completed' | 'cancelled';
}

@Injectable()
export class OrderListing {
  constructor(private readonly orderApi: OrderApi) {}

  async all(trace: Trace): Promise<Order[]> {
    return (await this.orderApi.listOrders(trace)).map(inOurWords);
  }

  /** ORDERS-2 */
  async only(id: number, trace: Trace): Promise<Order[]> {
    const order = await this.orderApi.findOrder(id, trace);
    if (!order) return [];
    if (order.id !== id)
      throw new Failure('wrong-order', `The Order API returned order ${order.id}, not ${id}.`);
    return [inOurWords(order)];
  }
}

/** ORDERS-1 */
function inOurWords({ id, productid, count, status }: StoredOrder): Order {
  return { id, productid, count, status: status === 'fulfilled' ? 'completed' : status };
}
