import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance } from 'fastify';
import type { FailureCode } from '../../errors/failures';
import { Database } from '../database/database';
import { Admission } from '../http/admission';
import { Routes } from '../http/routes';
import { Dependencies } from '../observability/dependency-state';

export interface ProbeAnswer {
  body: Record<string, string>;
  /** Why it is 503. */
  code?: FailureCode;
}

/** SAFE-6. They are no controller, because they are added last, and only if the host has none of its own. */
@Injectable()
export class Probes implements OnModuleInit {
  constructor(
    private readonly adapterHost: HttpAdapterHost,
    private readonly routes: Routes,
    private readonly admission: Admission,
    private readonly database: Database,
    private readonly dependencies: Dependencies,
  ) {}

  onModuleInit(): void {
    this.serve('health', () => this.health());
    this.serve('ready', () => this.ready());
  }

  protected health(): Promise<ProbeAnswer> {
    return Promise.resolve({ body: { status: 'alive' } });
  }

  /** The Order API and Kafka are reported but do not decide: every replica would go unready at once. */
  protected async ready(): Promise<ProbeAnswer> {
    const [database, orderApi, kafka] = await Promise.all([
      this.database.state(),
      this.dependencies.orderApi.check(),
      this.dependencies.kafka.check(),
    ]);
    const states = { database, orderApi, kafka };
    if (this.admission.stopping) return { body: { status: 'stopping', ...states }, code: 'stopping' };
    if (database === 'down') return { body: { status: 'not-ready', ...states }, code: 'database-down' };
    return { body: { status: 'ready', ...states } };
  }

  private serve(name: string, probe: () => Promise<ProbeAnswer>): void {
    const adapter = this.adapterHost.httpAdapter as HttpAdapterHost['httpAdapter'] | undefined;
    const url = this.routes.pathOf(name);
    // On Express the host's route is simply found first.
    if (
      adapter?.getType() === 'fastify' &&
      adapter.getInstance<FastifyInstance>().hasRoute({ method: 'GET', url })
    )
      return;
    adapter?.get(url, (_request: unknown, response: unknown) => {
      void probe().then(({ body, code }) => {
        if (code) adapter.setHeader(response, 'Error-Code', code);
        adapter.reply(response, body, code ? 503 : 200);
      });
    });
  }
}
