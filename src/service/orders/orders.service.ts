import { Injectable } from '@nestjs/common';
import { Failure } from '../errors/failure';
import { CreationsService, type Creation } from '../monitors/creations.service';
import { Owners } from '../monitors/owners';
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
    private readonly owners: Owners,
  ) {}

  /** ORDERS-2: an id narrows the list, so an order that is missing, or another's, is an empty list and not a 404. */
  async list(orderId: number | undefined, caller: Caller): Promise<Order[]> {
    const orders = await (orderId === undefined ? this.all(caller) : this.only(orderId, caller));
    return orders.map(inOurWords);
  }

  create(order: CreateOrderDto, caller: Caller): Promise<Creation> {
    return this.creations.create('/orders', order, caller);
  }

  /** ACCESS-2: a subject sees only what it created here. */
  private async all(caller: Caller): Promise<StoredOrder[]> {
    const own = caller.admin ? undefined : await this.owners.idsOf('/orders', caller.subject);
    const orders = await this.orderApi.listOrders(caller);
    return own ? orders.filter(({ id }) => own.has(id)) : orders;
  }

  private async only(id: number, caller: Caller): Promise<StoredOrder[]> {
    if (!caller.admin && (await this.owners.ownerOf('/orders', id)) !== caller.subject) return [];
    const order = await this.orderApi.findOrder(id, caller);
    if (order && order.id !== id)
      throw new Failure('wrong-order', `The Order API returned order ${order.id}, not ${id}.`);
    return order ? [order] : [];
  }
}

/** ORDERS-1 */
function inOurWords({ id, productid, count, status }: StoredOrder): Order {
  return { id, productid, count, status: status === 'fulfilled' ? 'completed' : status };
}
