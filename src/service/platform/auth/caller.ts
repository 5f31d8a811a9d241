import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { Request } from '../http/request';
import { traceOf, type Trace } from '../observability/trace';

export interface Caller extends Trace {
  /** Whose monitors and keys these are. With tokens off, everyone is the same subject, ''. */
  subject: string;
}

/** The guard notes here whom each request's token names. */
export const subjects = new WeakMap<Request, string>();

export const CurrentCaller = createParamDecorator((_data: unknown, context: ExecutionContext): Caller => {
  const request = context.switchToHttp().getRequest<Request>();
  const { requestId, traceparent, tracestate } = traceOf(request);
  return { requestId, traceparent, tracestate, subject: subjects.get(request) ?? '' };
});
