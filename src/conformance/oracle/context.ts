// An oracle is a function from an exchange, and this context, to findings. It sends nothing and changes nothing.
import type { Level } from '../run-result';
import type { Edition } from '../spec/editions';
import type { Specs } from '../spec/specs';
import type { Exchange } from '../stage/exchange';
import type { Limits, SeededSettings } from '../stage/settings';

export interface Context extends SeededSettings, Limits {
  specs: Specs;
  /** Of the check. */
  level: Level;
  edition: Edition;
  /** The service was given only the required settings. */
  usesDefaults: boolean;
  serviceUrls: string[];
  /** Where the Order API and the broker listen, as URLs or as `host:port`. */
  dependencyAddresses: string[];
  /** Of all checks, oldest first. */
  allExchanges: readonly Exchange[];
  /** By `Idempotency-Key`: the request whose call had it first. */
  firstWithKey: ReadonlyMap<string | undefined, Exchange>;
  ownExchanges: readonly Exchange[];
}
