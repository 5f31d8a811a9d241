import { Module, type DynamicModule } from '@nestjs/common';
import { CONFIG, type Config } from './config/config';
import { HealthModule } from './health/health.module';
import { HttpModule } from './http/http.module';
import { LOGGER, type Logger } from './observability/logger';
import { Metrics } from './observability/metrics';
import { OrdersModule } from './orders/orders.module';
import { ProductsModule } from './products/products.module';

/** The whole service. It runs on the adapter that `createHttpAdapter` makes; `createApp` joins the two. */
@Module({ imports: [HttpModule, ProductsModule, OrdersModule, HealthModule] })
export class ProductBffModule {
  static forRoot(config: Config, logger: Logger): DynamicModule {
    return {
      module: ProductBffModule,
      global: true,
      providers: [{ provide: CONFIG, useValue: config }, { provide: LOGGER, useValue: logger }, Metrics],
      exports: [CONFIG, LOGGER, Metrics],
    };
  }
}
