import { Controller, Get, Post, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { callerOf } from '../http/caller';
import { readCreation } from '../input/creation-input';
import { sendCreation } from '../monitors/creation-reply';
import { Creations } from '../monitors/creations';
import type { Product } from '../order-api/contract';
import { NewProduct, readSearch } from './product-input';
import { ProductSearch } from './product-search';

@Controller()
export class ProductsController {
  constructor(
    private readonly search: ProductSearch,
    private readonly creations: Creations,
  ) {}

  @Get('findAvailableProducts')
  find(@Req() request: FastifyRequest): Promise<Product[]> {
    return this.search.find(readSearch(request), callerOf(request));
  }

  @Post('products')
  async create(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    sendCreation(
      reply,
      await this.creations.create('/products', readCreation(request, NewProduct), callerOf(request)),
    );
  }
}
