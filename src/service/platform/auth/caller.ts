import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { HoldBytes } from '../http/answer-bytes';
import type { Request } from '../http/request';
import { traceOf, type Trace } from '../observability/trace';

export interface Identity {
  /** Whose orders, monitors and keys these are. */
  subject: string;
  /** May list everyone's orders, and create products (ACCESS-3). */
  admin: boolean;
}

export interface Caller extends Trace, Identity {
  holdBytes?: HoldBytes | undefined;
}

/** With tokens off, everyone is the same subject, and may do everything. */
const ANYONE: Identity = { subject: '', admin: true };

/** The guard notes here whom each request's token names. */
export const identities = new WeakMap<object, Identity>();

export const CurrentCaller = createParamDecorator((_data: unknown, context: ExecutionContext): Caller => {
  const request = context.switchToHttp().getRequest<Request>();
  const { requestId, traceparent, tracestate } = traceOf(request);
  const { subject, admin } = identities.get(request) ?? ANYONE;
  return { requestId, traceparent, tracestate, subject, admin, holdBytes: request.holdBytes };
});
