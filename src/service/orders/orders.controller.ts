import { Get, Post, UseInterceptors } from '@nestjs/common';
import { BffController } from '../bff-controller.decorator';
import { CreationInterceptor } from '../monitors/creation.interceptor';
import type { Creation } from '../monitors/creations.service';
import { CurrentCaller, type Caller } from '../platform/auth/caller';
import { Body, Query } from '../platform/input/parameters';
import { CreateOrderDto } from './create-order.dto';
import { OrderQueryDto } from './order-query.dto';
import { OrdersService, type Order } from './orders.service';

@BffController('orders')
export class OrdersController {
  constructor(private readonly orders: OrdersService) {}

  @Get()
  list(@Query() { orderId }: OrderQueryDto, @CurrentCaller() caller: Caller): Promise<Order[]> {
    return this.orders.list(orderId, caller);
  }

  @Post()
  @UseInterceptors(CreationInterceptor)
  create(@Body() order: CreateOrderDto, @CurrentCaller() caller: Caller): Promise<Creation> {
    return this.orders.create(order, caller);
  }
}
