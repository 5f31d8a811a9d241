import { Injectable } from '@nestjs/common';
import { Failure } from '../errors/failure';
import { CreationsService, type Creation } from '../monitors/creations.service';
import type { StoredOrder } from '../order-api/contract';
import { OrderApi } from '../order-api/order-api';
import type { Caller } from '../platform/auth/caller';
import type { CreateOrderDto } from './create-order.dto';

export interface Order extends Omit<StoredOrder, 'status'> {
  status: 'pending' | 'completed' | 'cancelled';
}

@Injectable()
export class OrdersService {
  constructor(
    private readonly orderApi: OrderApi,
    private readonly creations: CreationsService,
  ) {}

  async list(orderId: number | undefined, caller: Caller): Promise<Order[]> {
    if (orderId === undefined) return (await this.orderApi.listOrders(caller)).map(inOurWords);

    // ORDERS-2: the id narrows a list, so a missing order is an empty list, not a 404.
    const order = await this.orderApi.findOrder(orderId, caller);
    if (order && order.id !== orderId) {
      throw new Failure('wrong-order', `The Order API returned order ${order.id}, not ${orderId}.`);
    }
    return order ? [inOurWords(order)] : [];
  }

  create(order: CreateOrderDto, caller: Caller): Promise<Creation> {
    return this.creations.create('/orders', order, caller);
  }
}

/** ORDERS-1 */
function inOurWords({ id, productid, count, status }: StoredOrder): Order {
  return { id, productid, count, status: status === 'fulfilled' ? 'completed' : status };
}
