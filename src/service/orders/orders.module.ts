import { Module } from '@nestjs/common';
import { MonitorsModule } from '../monitors/monitors.module';
import { OrderApiModule } from '../order-api/order-api.module';
import { OrderListing } from './order-listing';
import { OrdersController } from './orders.controller';

@Module({
  imports: [OrderApiModule, MonitorsModule],
  controllers: [OrdersController],
  providers: [OrderListing],
})
export class OrdersModule {}
