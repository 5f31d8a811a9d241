import type { Exchange, RequestType } from '../exchange';
import { ERROR } from '../wire/errors';

/** A member leads its own group, so it gets back what it has just assigned to itself. */
export const syncGroup: RequestType = {
  key: 14,
  versions: [0, 3],
  handle({ version, request, answer }: Exchange) {
    request.string(); // group
    request.skip(4); // generation
    const memberId = request.string();
    if (version >= 3) request.nullableString(); // instance id
    const assignments = new Map(request.array(() => [request.string(), request.bytes()] as const));

    if (version >= 1) answer.int32(0); // throttle time
    answer.int16(ERROR.none).bytes(assignments.get(memberId) ?? Buffer.alloc(0));
  },
};
