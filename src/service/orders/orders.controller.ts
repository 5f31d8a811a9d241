import { Controller, Get, Post, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { callerOf } from '../http/caller';
import { readCreation } from '../input/creation-input';
import { sendCreation } from '../monitors/creation-reply';
import { Creations } from '../monitors/creations';
import { NewOrder, readOrderId } from './order-input';
import { OrderListing, type Order } from './order-listing';

@Controller('orders')
export class OrdersController {
  constructor(
    private readonly listing: OrderListing,
    private readonly creations: Creations,
  ) {}

  @Get()
  list(@Req() request: FastifyRequest): Promise<Order[]> {
    const id = readOrderId(request);
    return id === undefined ? this.listing.all(callerOf(request)) : this.listing.only(id, callerOf(request));
  }

  @Post()
  async create(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    sendCreation(
      reply,
      await this.creations.create('/orders', readCreation(request, NewOrder), callerOf(request)),
    );
  }
}
