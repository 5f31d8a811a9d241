import { Get, Post, UseInterceptors } from '@nestjs/common';
import { BffController } from '../bff-controller.decorator';
import { CreationInterceptor } from '../monitors/creation.interceptor';
import type { Creation } from '../monitors/creations.service';
import type { Product } from '../order-api/contract';
import { AdminOnly } from '../platform/auth/auth.guard';
import { CurrentCaller, type Caller } from '../platform/auth/caller';
import { Body, Query } from '../platform/input/parameters';
import { CreateProductDto } from './create-product.dto';
import { ProductsService } from './products.service';
import { SearchDto } from './search.dto';

@BffController()
export class ProductsController {
  constructor(private readonly products: ProductsService) {}

  @Get('findAvailableProducts')
  search(@Query() search: SearchDto, @CurrentCaller() caller: Caller): Promise<Product[]> {
    return this.products.search(search, caller);
  }

  @Post('products')
  @AdminOnly()
  @UseInterceptors(CreationInterceptor)
  create(@Body() product: CreateProductDto, @CurrentCaller() caller: Caller): Promise<Creation> {
    return this.products.create(product, caller);
  }
}
