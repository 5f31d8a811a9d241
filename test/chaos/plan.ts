// All that the seed decides. Each choice is drawn by its own label, so it does not depend on timing.
import { draw } from '../../src/sandbox/order-api/catalogue';
import { BROKER_SESSION_MS, faultKinds, LEASE_MS } from './coverage';
import type { FaultKind, Setup } from './history';

const DECK_SIZE = 8;
const MUST_OUTLAST_MS: Partial<Record<FaultKind, number>> = {
  'freeze-replica': LEASE_MS,
  'lose-kafka-broker': BROKER_SESSION_MS,
};

export interface Options extends Setup {
  creations: number;
  faults: number;
  /** Creations begun each second. */
  rate: number;
}

export interface PlannedFault {
  kind: FaultKind;
  atMs: number;
  lastsMs: number;
  /** From 0 to 5. Chooses among two ways to make it, and among three brokers. */
  variant: number;
}

export function pick<T>(seed: number, label: string, choices: readonly T[]): T {
  return choices[draw(seed, label, choices.length)];
}

/** Faults are dealt from a deck that is shuffled for each round, so that even a short run has every kind. */
export function planFaults(options: Options): PlannedFault[] {
  const { seed, creations, faults, rate } = options;
  const deck = [...faultKinds(options), 'kill-replica' as const].slice(0, DECK_SIZE);
  const slotMs = Math.ceil((creations / rate / (faults + 1)) * 1000);
  return Array.from({ length: faults }, (_, index) => {
    const rank = (card: number) => draw(seed, `round ${Math.floor(index / deck.length)} ${card}`, 2 ** 32);
    const kind = deck[[...deck.keys()].sort((a, b) => rank(a) - rank(b))[index % deck.length]];
    return {
      kind,
      atMs: (index + 0.5) * slotMs + draw(seed, `start ${index}`, slotMs),
      lastsMs: (MUST_OUTLAST_MS[kind] ?? 0) + 1200 + draw(seed, `length ${index}`, 1800),
      variant: draw(seed, `variant ${index}`, 6),
    };
  });
}
