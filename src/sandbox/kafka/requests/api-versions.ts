import type { Exchange, RequestType } from '../exchange';
import { ERROR } from '../wire/errors';
import type { Writer } from '../wire/writer';

export const API_VERSIONS_KEY = 18;

export function apiVersions(supported: () => readonly RequestType[]): RequestType {
  return {
    key: API_VERSIONS_KEY,
    versions: [0, 4],
    flexibleFrom: 3,
    handle({ version, answer }: Exchange) {
      list(answer.int16(ERROR.none), supported());
      if (version >= 1) answer.int32(0); // throttle time
    },
  };
}

/** A client opens with its newest version. This answer, in version 0's form, tells it which to use instead. */
export function refuseVersion(answer: Writer, supported: readonly RequestType[]): void {
  list(answer.int16(ERROR.unsupportedVersion), supported);
}

function list(answer: Writer, supported: readonly RequestType[]): void {
  answer.structs(supported, ({ key, versions: [min, max] }) => answer.int16(key).int16(min).int16(max));
}
