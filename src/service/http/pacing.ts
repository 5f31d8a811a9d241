import type { FastifyInstance } from 'fastify';
import { isProbe } from './probes';
import { TurnQueue } from './turn-queue';

/** More are looked at than begun, so that under a flood the cap fills and the surplus gets its 503 (SAFE-4). */
const ARRIVALS_PER_TURN = 256;
const STARTS_PER_TURN = 64;

/** Comes before every other hook, since any quick answer, a 404 too, lets its caller send again. */
export function paceArrivals(fastify: FastifyInstance): void {
  const requests = new TurnQueue(fastify.server, ARRIVALS_PER_TURN);
  const probes = new TurnQueue(fastify.server, ARRIVALS_PER_TURN);
  fastify.addHook('onRequest', (request, _reply, done) =>
    (isProbe(request) ? probes : requests).run(() => {
      // A caller that left while it waited has begun nothing, and its body would never end.
      if (!request.raw.destroyed) done();
    }),
  );
}

/** Comes after admission: a request that waits here holds its place, and is never dropped. */
export function paceStarts(fastify: FastifyInstance): void {
  const starts = new TurnQueue(fastify.server, STARTS_PER_TURN);
  fastify.addHook('preHandler', (request, _reply, done) => (isProbe(request) ? done() : starts.run(done)));
}
