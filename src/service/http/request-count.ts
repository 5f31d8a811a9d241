import type { FastifyRequest } from 'fastify';

type Marked = FastifyRequest & Record<symbol, boolean | undefined>;

/**
 * Counts requests by marking them. A long-lived Set would do, but V8 chains its outgrown tables together,
 * which keeps finished requests alive until a full collection: that costs both time and memory.
 */
export class RequestCount {
  size = 0;
  private readonly mark = Symbol('counted');

  has(request: FastifyRequest): boolean {
    return (request as Marked)[this.mark] === true;
  }

  add(request: FastifyRequest): void {
    if (!this.has(request)) this.size += 1;
    (request as Marked)[this.mark] = true;
  }

  delete(request: FastifyRequest): boolean {
    if (!this.has(request)) return false;
    this.size -= 1;
    (request as Marked)[this.mark] = false;
    return true;
  }
}
