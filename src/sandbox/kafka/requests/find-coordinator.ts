import { NODE_ID } from '../broker-state';
import type { Exchange, RequestType } from '../exchange';
import { ERROR } from '../wire/errors';

export const findCoordinator: RequestType = {
  key: 10,
  versions: [0, 3],
  flexibleFrom: 3,
  handle({ version, answer, self }: Exchange) {
    if (version >= 1) answer.int32(0); // throttle time
    answer.int16(ERROR.none);
    if (version >= 1) answer.string(null); // error message
    answer.int32(NODE_ID).string(self.host).int32(self.port);
  },
};
