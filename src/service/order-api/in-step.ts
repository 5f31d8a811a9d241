import { setImmediate as endOfTurn } from 'node:timers/promises';

let shared: Promise<void> | undefined;

/**
 * Resolves at the end of this turn of the event loop, for all its callers at once. They then take each of
 * their next steps one after another, while its code is in the CPU's cache. A lone caller waits for nobody.
 */
export function inStep(): Promise<void> {
  return (shared ??= endOfTurn().then(() => (shared = undefined)));
}
