import type { BrokerState } from './broker-state';
import type { Delivery, Exchange } from './exchange';
import { REQUEST_TYPES } from './requests';
import { API_VERSIONS_KEY, refuseVersion } from './requests/api-versions';
import { requestName } from './requests/names';
import { OverLimit } from './wire/errors';
import { Reader } from './wire/reader';
import { Writer } from './wire/writer';

export interface Reply extends Delivery {
  frame: () => Buffer;
}

/** Reads one request's header and hands the rest to its type. */
export function dispatch(frame: Buffer, broker: BrokerState, self: Exchange['self']): Reply {
  const request = new Reader(frame);
  const [key, version, correlationId, clientId] = [
    request.int16(),
    request.int16(),
    request.int32(),
    request.nullableString(),
  ];
  const answer = new Writer().int32(0).int32(correlationId);
  const type = REQUEST_TYPES.find((candidate) => candidate.key === key);
  if (!type) throw new OverLimit(requestName(key));

  let delivery: Delivery = {};
  if (version >= type.versions[0] && version <= type.versions[1]) {
    request.flexible = answer.flexible = version >= (type.flexibleFrom ?? Infinity);
    request.skipTags();
    // A client reads this one answer before it knows which header the broker can write.
    if (key !== API_VERSIONS_KEY) answer.noTags();
    delivery = type.handle({ version, clientId, request, answer, broker, self }) ?? {};
  } else if (key === API_VERSIONS_KEY) {
    refuseVersion(answer, REQUEST_TYPES);
  } else {
    throw new OverLimit(`${requestName(key)} v${version}`);
  }
  return { ...delivery, frame: () => seal(answer, delivery) };
}

function seal(answer: Writer, { finish }: Delivery): Buffer {
  finish?.();
  const frame = answer.noTags().toBuffer();
  frame.writeInt32BE(frame.length - 4);
  return frame;
}
