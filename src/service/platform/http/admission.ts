import { Inject, Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { Failure } from '../../errors/failure';
import { SubjectCap } from '../auth/subject-cap';
import { CONFIG, type Config } from '../config/config';
import { within } from '../time/within';
import { AnswerBytes, type HoldBytes } from './answer-bytes';
import { TurnQueue } from './turn-queue';

/** More are looked at than begun, so that under a flood the cap fills and the surplus gets its 503. */
const ARRIVALS_PER_TURN = 256;
const STARTS_PER_TURN = 64;
/** On top of both dependencies' timeouts: time for a body to finish arriving, and for the database. */
const GRACE_MS = 4000;
/** An answer up to this size goes straight into the socket's buffer. */
const LEAVES_AT_ONCE_BYTES = 16 * 1024;
/** SAFE-8: the time in which a caller must have read a larger one. */
const READ_TIMEOUT_MS = 30_000;

/** A request is `arriving` from its first byte, and `admitted` once it is whole and under the cap. */
type Tracked = FastifyRequest & Place;

interface Place {
  admission?: 'arriving' | 'admitted' | undefined;
  admittedAs?: string | undefined;
  holdBytes?: HoldBytes | undefined;
}

/** `/health` and `/ready` count towards no cap (SAFE-6). */
export function isProbe({ url }: FastifyRequest): boolean {
  return /^\/(health|ready)(\?|$)/.test(url);
}

/** Overload control: paces requests, caps them (SAFE-4), and at shutdown sees those through (DURABLE-6). */
@Injectable()
export class Admission implements OnModuleDestroy {
  stopping = false;
  /** Until their answer has left, even if the caller hangs up: a creation must reach its monitor. */
  private underWay = 0;
  /** Only whole requests count towards the cap, so that slow senders cannot fill it. */
  private admitted = 0;
  private onIdle: (() => void) | undefined;

  private readonly bySubject: SubjectCap;

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly answerBytes: AnswerBytes,
  ) {
    this.bySubject = new SubjectCap(
      'requests under way',
      config.MAX_IN_FLIGHT,
      config.MAX_IN_FLIGHT_PER_SUBJECT,
    );
  }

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
    for (const name of ['admission', 'admittedAs', 'holdBytes']) fastify.decorateRequest(name);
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
    fastify.addHook('onSend', (request, reply, payload, done) => {
      if (this.stopping) void reply.header('Connection', 'close');
      if (typeof payload === 'string' && payload.length > LEAVES_AT_ONCE_BYTES)
        this.leaveOnceSent(request, reply);
      else this.leave(request);
      done();
    });
  }

  /** The guard calls this once it knows whose request it is. */
  takeSubjectsPlace(request: Place, subject: string): void {
    if (!request.admission) return;
    this.bySubject.demandRoom(subject);
    this.bySubject.add(subject, 1);
    request.admittedAs = subject;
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
    if (this.stopping) return new Failure('stopping', 'The service is shutting down.');
    request.admission = 'arriving';
    this.underWay += 1;
    return undefined;
  }

  protected takePlace(request: Tracked): Failure | undefined {
    if (this.admitted >= this.config.MAX_IN_FLIGHT) {
      return new Failure('overloaded', 'The service is working on all the requests it can.');
    }
    request.admission = 'admitted';
    request.holdBytes = this.answerBytes.share();
    this.admitted += 1;
    return undefined;
  }

  /** SAFE-8: a request keeps its place until its answer has left, or its caller is cut off. */
  private leaveOnceSent(request: Tracked, { raw: response }: FastifyReply): void {
    if (request.socket.destroyed) return this.leave(request);
    const cutOff = setTimeout(() => {
      request.socket.destroy();
      this.leave(request);
    }, READ_TIMEOUT_MS).unref();
    response.once('close', () => {
      clearTimeout(cutOff);
      this.leave(request);
    });
  }

  private leave(request: Tracked): void {
    request.holdBytes?.(0);
    if (request.admittedAs !== undefined) this.bySubject.add(request.admittedAs, -1);
    if (request.admission === 'admitted') this.admitted -= 1;
    if (request.admission && --this.underWay === 0) this.onIdle?.();
    request.admission = request.admittedAs = undefined;
  }
}
