import type { BrokerState } from './broker-state';
import type { BrokerRule } from './faults';
import type { Reader } from './wire/reader';
import type { Writer } from './wire/writer';

/** One request, read up to the end of its header, and its answer, written up to the same point. */
export interface Exchange {
  version: number;
  clientId: string | null;
  request: Reader;
  answer: Writer;
  broker: BrokerState;
  /** Where this client reached the broker, and so where it is told to find it. */
  self: { host: string; port: number };
}

/** How an answer goes out. A handler that gives none is answered as soon as its turn comes. */
export interface Delivery {
  instead?: 'nothing' | 'close';
  /** The rule that keeps this answer, and so all behind it, from ever being sent. */
  silencedBy?: BrokerRule;
  /** Holds the answer until `release` is called. Gives the way to call the wait off. */
  hold?: (release: () => void) => () => void;
  /** Writes the rest of the answer at the last moment. */
  finish?: () => void;
  done?: (sent: boolean) => void;
}

export interface RequestType {
  key: number;
  versions: readonly [min: number, max: number];
  /** The first version with tagged fields, if `versions` reaches it. */
  flexibleFrom?: number;
  handle: ((exchange: Exchange) => void) | ((exchange: Exchange) => Delivery);
}
