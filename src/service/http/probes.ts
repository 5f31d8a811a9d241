import type { FastifyRequest } from 'fastify';

/** `/health` and `/ready` need no token and count towards no cap (SAFE-6). */
export function isProbe({ url }: FastifyRequest): boolean {
  return /^\/(health|ready)(\?|$)/.test(url);
}
