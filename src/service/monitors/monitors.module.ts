import { Module } from '@nestjs/common';
import { DatabaseModule } from '../database/database.module';
import { Metrics } from '../observability/metrics';
import { OrderApiModule } from '../order-api/order-api.module';
import { CallerKeyStore } from './caller-key.store';
import { Creations } from './creations';
import { MonitorCap } from './monitor-cap';
import { MonitorRetry } from './monitor-retry';
import { MonitorWorker } from './monitor-worker';
import { MonitorStore } from './monitor.store';
import { MonitorsController } from './monitors.controller';
import { Retention } from './retention';

@Module({
  imports: [DatabaseModule, OrderApiModule],
  controllers: [MonitorsController],
  providers: [Creations, MonitorStore, CallerKeyStore, MonitorCap, MonitorRetry, MonitorWorker, Retention],
  exports: [Creations],
})
export class MonitorsModule {
  constructor(metrics: Metrics, store: MonitorStore) {
    metrics.backlog = async () => {
      const [pending, oldestAtMs] = await Promise.all([
        store.countPending(),
        store.earliest('created_at_ms'),
      ]);
      return { pending, oldestAgeMs: oldestAtMs === undefined ? 0 : Date.now() - oldestAtMs };
    };
  }
}
