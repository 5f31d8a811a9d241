import { Module } from '@nestjs/common';
import { EventsModule } from '../events/events.module';
import { MonitorsModule } from '../monitors/monitors.module';
import { OrderApiModule } from '../order-api/order-api.module';
import { ProductSearch } from './product-search';
import { ProductsController } from './products.controller';

@Module({
  imports: [OrderApiModule, EventsModule, MonitorsModule],
  controllers: [ProductsController],
  providers: [ProductSearch],
})
export class ProductsModule {}
