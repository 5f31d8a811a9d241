import { Inject, Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { Failure } from '../../errors/failure';
import { CONFIG, type Config } from '../config/config';
import { within } from '../time/within';
import { TurnQueue } from './turn-queue';

/** More are looked at than begun, so that under a flood the cap fills and the surplus gets its 503. */
const ARRIVALS_PER_TURN = 256;
const STARTS_PER_TURN = 64;
/** On top of both dependencies' timeouts: time for a body to finish arriving, and for the database. */
const GRACE_MS = 4000;

/** A request is `arriving` from its first byte, and `admitted` once it is whole and under the cap. */
type Tracked = FastifyRequest & { admission?: 'arriving' | 'admitted' | undefined };

/** `/health` and `/ready` count towards no cap (SAFE-6). */
export function isProbe({ url }: FastifyRequest): boolean {
  return /^\/(health|ready)(\?|$)/.test(url);
}

/** Overload control: paces requests, caps them (SAFE-4), and at shutdown sees those through (DURABLE-6). */
@Injectable()
export class Admission implements OnModuleDestroy {
  stopping = false;
  /** Until their answer, even if the caller hangs up: a creation must reach its monitor. */
  private underWay = 0;
  /** Only whole requests count towards the cap, so that slow senders cannot fill it. */
  private admitted = 0;
  private onIdle: (() => void) | undefined;

  constructor(@Inject(CONFIG) private readonly config: Config) {}

  /** Comes before every other hook, since any quick answer, a 404 too, lets its caller send again. */
  paceArrivals(fastify: FastifyInstance): void {
    const requests = new TurnQueue(fastify.server, ARRIVALS_PER_TURN);
    const probes = new TurnQueue(fastify.server, ARRIVALS_PER_TURN);
    fastify.addHook('onRequest', (request, _reply, done) =>
      (isProbe(request) ? probes : requests).run(() => {
        // A caller that left while it waited has begun nothing, and its body would never end.
        if (!request.raw.destroyed) done();
      }),
    );
  }

  admit(fastify: FastifyInstance): void {
    const starts = new TurnQueue(fastify.server, STARTS_PER_TURN);
    fastify.decorateRequest('admission');
    fastify.addHook('onRequest', (request, _reply, done) => {
      // nginx cannot tell this 503 from the others, but it passes a dropped request to the next replica.
      if (this.stopping && request.headers['x-when-stopping'] === 'hang-up') request.raw.destroy();
      else done(this.arrive(request));
    });
    fastify.addHook('preHandler', (request: Tracked, _reply, done) => {
      if (!request.admission) return done();
      const refusal = this.takePlace(request);
      // A request that waits for its turn holds its place, and is never dropped.
      return refusal ? done(refusal) : starts.run(done);
    });
    fastify.addHook('onSend', (request, reply, _payload, done) => {
      if (this.stopping) void reply.header('Connection', 'close');
      this.leave(request);
      done();
    });
  }

  /** The port stays open meanwhile, so that `/ready` can say why nothing is taken. */
  async onModuleDestroy(): Promise<void> {
    this.stopping = true;
    if (this.underWay === 0) return;
    const limitMs = this.config.ORDER_API_TIMEOUT_MS + this.config.KAFKA_PUBLISH_TIMEOUT_MS + GRACE_MS;
    await within(limitMs, new Promise<void>((resolve) => (this.onIdle = resolve)));
  }

  protected arrive(request: Tracked): Failure | undefined {
    if (isProbe(request)) return undefined;
    if (this.stopping)
      return new Failure('stopping', 'The service is shutting down.', { retryAfterSeconds: 1 });
    request.admission = 'arriving';
    this.underWay += 1;
    return undefined;
  }

  protected takePlace(request: Tracked): Failure | undefined {
    if (this.admitted >= this.config.MAX_IN_FLIGHT) {
      return new Failure('overloaded', 'The service is working on all the requests it can.', {
        retryAfterSeconds: 1,
      });
    }
    request.admission = 'admitted';
    this.admitted += 1;
    return undefined;
  }

  private leave(request: Tracked): void {
    if (request.admission === 'admitted') this.admitted -= 1;
    if (request.admission && --this.underWay === 0) this.onIdle?.();
    request.admission = undefined;
  }
}
