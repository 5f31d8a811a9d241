import { Inject, Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { CONFIG, type Config } from '../config/config';
import { Failure } from '../errors/failure';
import { isProbe } from './probes';
import { RequestCount } from './request-count';

/** On top of both dependencies' timeouts: time for a body to finish arriving, and for the database. */
const GRACE_MS = 4000;

/** Decides which requests are taken (SAFE-4), and at shutdown sees those through (DURABLE-6). */
@Injectable()
export class Admission implements OnModuleDestroy {
  stopping = false;
  /** From its first byte to its answer, even if the caller hangs up: a creation must reach its monitor. */
  private readonly underWay = new RequestCount();
  /** Those that have fully arrived. Only they count towards the cap, so slow senders cannot fill it. */
  private readonly inFlight = new RequestCount();
  private onIdle: (() => void) | undefined;

  constructor(@Inject(CONFIG) private readonly config: Config) {}

  install(fastify: FastifyInstance): void {
    fastify.addHook('onRequest', (request, _reply, done) => done(this.arrive(request)));
    fastify.addHook('preHandler', (request, _reply, done) => done(this.begin(request)));
    fastify.addHook('onSend', (request, reply, _payload, done) => {
      if (this.stopping) void reply.header('Connection', 'close');
      this.inFlight.delete(request);
      if (this.underWay.delete(request) && this.underWay.size === 0) this.onIdle?.();
      done();
    });
  }

  /** The port stays open meanwhile, so that `/ready` can say why nothing is taken. */
  async onModuleDestroy(): Promise<void> {
    this.stopping = true;
    if (this.underWay.size === 0) return;
    await new Promise<void>((resolve) => {
      this.onIdle = resolve;
      setTimeout(
        resolve,
        this.config.ORDER_API_TIMEOUT_MS + this.config.KAFKA_PUBLISH_TIMEOUT_MS + GRACE_MS,
      ).unref();
    });
  }

  private arrive(request: FastifyRequest): Failure | undefined {
    if (isProbe(request)) return undefined;
    if (this.stopping)
      return new Failure('stopping', 'The service is shutting down.', { retryAfterSeconds: 1 });
    this.underWay.add(request);
    return undefined;
  }

  private begin(request: FastifyRequest): Failure | undefined {
    if (!this.underWay.has(request)) return undefined;
    if (this.inFlight.size >= this.config.MAX_IN_FLIGHT) {
      return new Failure('overloaded', 'The service is working on all the requests it can.', {
        retryAfterSeconds: 1,
      });
    }
    this.inFlight.add(request);
    return undefined;
  }
}
