import { Module } from '@nestjs/common';
import { DatabaseModule } from '../database/database.module';
import { EventsModule } from '../events/events.module';
import { HttpModule } from '../http/http.module';
import { OrderApiModule } from '../order-api/order-api.module';
import { HealthController } from './health.controller';

@Module({
  imports: [HttpModule, DatabaseModule, OrderApiModule, EventsModule],
  controllers: [HealthController],
})
export class HealthModule {}
