import type { Exchange, RequestType } from '../exchange';
import { ERROR } from '../wire/errors';

export const leaveGroup: RequestType = {
  key: 13,
  versions: [0, 3],
  handle({ version, request, answer }: Exchange) {
    if (version >= 1) answer.int32(0); // throttle time
    answer.int16(ERROR.none);
    if (version < 3) return;
    request.string(); // group
    const members = request.array(() => ({ id: request.string(), instanceId: request.nullableString() }));
    answer.structs(members, ({ id, instanceId }) => answer.string(id).string(instanceId).int16(ERROR.none));
  },
};
