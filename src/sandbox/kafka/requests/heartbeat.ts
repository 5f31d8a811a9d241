import type { Exchange, RequestType } from '../exchange';
import { ERROR } from '../wire/errors';

export const heartbeat: RequestType = {
  key: 12,
  versions: [0, 3],
  handle({ version, answer }: Exchange) {
    if (version >= 1) answer.int32(0); // throttle time
    answer.int16(ERROR.none);
  },
};
