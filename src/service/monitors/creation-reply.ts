import type { FastifyReply } from 'fastify';
import type { Creation } from './creations';

/** 201 with the id, or 202 with no body and a link to the monitor (MONITOR-1). */
export function sendCreation(reply: FastifyReply, creation: Creation): void {
  if (creation.state === 'created') void reply.code(201).send({ id: creation.id });
  else
    void reply.code(202).header('Link', `</monitor/${creation.monitorId}>;rel=related;title=monitor`).send();
}
