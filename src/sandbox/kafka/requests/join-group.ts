import { randomUUID } from 'node:crypto';
import type { Exchange, RequestType } from '../exchange';
import { ERROR, Malformed } from '../wire/errors';

const GENERATION = 1;

/** Every member is told that it leads a group of one, so there is never a rebalance to wait for. */
export const joinGroup: RequestType = {
  key: 11,
  versions: [0, 5],
  handle({ version, request, answer }: Exchange) {
    request.string(); // group
    request.skip(version >= 1 ? 8 : 4); // timeouts
    const memberId = request.string() || randomUUID();
    const instanceId = version >= 5 ? request.nullableString() : null;
    request.string(); // protocol type
    const [protocol] = request.array(() => ({ name: request.string(), subscription: request.bytes() }));
    if (!protocol) throw new Malformed('A member offers no protocol.');

    if (version >= 2) answer.int32(0); // throttle time
    answer.int16(ERROR.none).int32(GENERATION).string(protocol.name).string(memberId).string(memberId);
    answer.structs([memberId], () => {
      answer.string(memberId);
      if (version >= 5) answer.string(instanceId);
      answer.bytes(protocol.subscription);
    });
  },
};
