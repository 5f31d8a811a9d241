import { setTimeout as sleep } from 'node:timers/promises';
import { createRemoteJWKSet, errors, type JWTVerifyGetKey } from 'jose';
import { Failure } from '../../errors/failure';
import { describeError } from '../observability/logger';

const TIMEOUT_MS = 2000;
/** So long a key that the issuer has withdrawn is still taken, unless the issuer is down. */
const REFRESH_EVERY_MS = 60_000;
/** Tokens with made-up key ids cause no more fetches than this allows. */
const MIN_PAUSE_MS = 500;

/**
 * The issuer's keys. jose's own cache refuses a new key for 30 seconds after a fetch, and forgets all keys in an
 * outage. Here an unknown key waits for the next fetch, and the last good keys stay until one succeeds.
 */
export function issuerKeys(url: URL): JWTVerifyGetKey {
  const keys = createRemoteJWKSet(url, {
    timeoutDuration: TIMEOUT_MS,
    cacheMaxAge: Infinity,
    cooldownDuration: Infinity,
  });
  let fetchedAtMs = -Infinity;
  let running: Promise<unknown> = Promise.resolve();
  let next: Promise<void> | undefined;

  /** Resolves after a fetch that began after the call. */
  function refresh(): Promise<void> {
    next ??= running.then(async () => {
      await sleep(Math.max(0, fetchedAtMs + MIN_PAUSE_MS - performance.now()));
      [next, fetchedAtMs] = [undefined, performance.now()];
      const fetching = keys.reload();
      running = fetching.catch(() => undefined);
      await fetching.catch((error: unknown) => {
        // Our trouble, not the caller's: a 401 would sign them out.
        const cause = describeError(error);
        throw new Failure('token-keys-down', "The token issuer's keys cannot be fetched.", { cause });
      });
    });
    return next;
  }

  return async (header, token) => {
    if (!keys.fresh) await refresh();
    else if (performance.now() - fetchedAtMs > REFRESH_EVERY_MS) refresh().catch(() => undefined);
    try {
      return await keys(header, token);
    } catch (error) {
      if (!(error instanceof errors.JWKSNoMatchingKey)) throw error;
      await refresh();
      return keys(header, token);
    }
  };
}
