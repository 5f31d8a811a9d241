import type { Exchange, RequestType } from '../exchange';
import { ERROR } from '../wire/errors';

export const initProducerId: RequestType = {
  key: 22,
  versions: [0, 4],
  flexibleFrom: 2,
  handle({ request, answer, broker }: Exchange) {
    const transactionalId = request.nullableString();
    answer.int32(0); // throttle time
    if (transactionalId) {
      broker.reportLimit('Transactions');
      // Clients take this code as final, where most others would have them try for ever.
      answer.int16(ERROR.transactionalIdAuthorizationFailed).int64(-1).int16(-1);
    } else {
      answer.int16(ERROR.none).int64(broker.producers.newId()).int16(0);
    }
  },
};
