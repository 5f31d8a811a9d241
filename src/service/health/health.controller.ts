import { setTimeout as sleep } from 'node:timers/promises';
import { Controller, Get, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Database } from '../database/database';
import type { FailureCode } from '../errors/failures';
import { Publisher } from '../events/publisher';
import { Admission } from '../http/admission';
import type { State } from '../observability/dependency-state';
import { OrderApi } from '../order-api/order-api';

const DATABASE_TIMEOUT_MS = 2000;

/** SAFE-6 */
@Controller()
export class HealthController {
  constructor(
    private readonly admission: Admission,
    private readonly database: Database,
    private readonly orderApi: OrderApi,
    private readonly publisher: Publisher,
  ) {}

  @Get('health')
  health(): { status: 'alive' } {
    return { status: 'alive' };
  }

  /** The Order API and Kafka are reported but do not decide: every replica would go unready at once. */
  @Get('ready')
  async ready(@Res() reply: FastifyReply): Promise<void> {
    const [database, orderApi, kafka] = await Promise.all([
      this.databaseState(),
      this.orderApi.state.check(),
      this.publisher.state.check(),
    ]);
    const answer = (status: string, code?: FailureCode): void => {
      if (code) void reply.code(503).header('Error-Code', code);
      void reply.send({ status, database, orderApi, kafka });
    };
    if (this.admission.stopping) answer('stopping', 'stopping');
    else if (database === 'down') answer('not-ready', 'database-down');
    else answer('ready');
  }

  private databaseState(): Promise<State> {
    const asked = this.database
      .query((db) => db.selectFrom('monitors').select('id').limit(1).execute())
      .then(
        (): State => 'up',
        (): State => 'down',
      );
    return Promise.race([asked, sleep<State>(DATABASE_TIMEOUT_MS, 'down', { ref: false })]);
  }
}
