import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import { rawBodyOf } from '../http/raw-bodies';
import { headerOf, type Request } from '../http/request';
import { demandJsonInUtf8, jsonFields } from './json-body';
import { REPEATED } from './problems';

// These stand in for Nest's decorators of the same names. Nest's hand their value to a host's global pipes first,
// which would convert "5" to 5 or refuse an unknown field. These hand over a function, which only our pipe calls.

/** Gives a field's value as it was sent: from the part of the request that the decorator names, or from a header. */
export type Input = (name: string, from?: 'header') => unknown;

/** For what the server has parsed already, where a repeated name has a list of values. */
export function fieldsIn(parsed: unknown): Input {
  return (name) => {
    const values = (parsed as Record<string, unknown> | undefined)?.[name];
    if (!Array.isArray(values)) return values;
    return values.length > 1 ? REPEATED : (values[0] as unknown);
  };
}

function inputFrom(partOf: (request: Request) => Input): () => ParameterDecorator {
  return createParamDecorator((_data: unknown, context: ExecutionContext): Input => {
    const request = context.switchToHttp().getRequest<Request>();
    const part = partOf(request);
    return (name, from) => (from ? headerOf(request, name) : part(name));
  });
}

export const Body = inputFrom((request) => {
  const bytes = rawBodyOf(request);
  demandJsonInUtf8(headerOf(request, 'Content-Type'));
  return jsonFields(bytes);
});

export const Query = inputFrom(({ query }) => fieldsIn(query));

export const Param = inputFrom(({ params }) => fieldsIn(params));
