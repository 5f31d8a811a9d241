// All that the seed decides. Each choice is drawn by its own label, so it does not depend on timing.
import { draw } from '../../src/sandbox/order-api/catalogue';
import { faultKinds, LEASE_MS } from './coverage';
import type { FaultKind, Setup } from './history';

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
  /** Chooses among the ways to make it. */
  variant: number;
}

export function pick<T>(seed: number, label: string, choices: readonly T[]): T {
  return choices[draw(seed, label, choices.length)];
}

/** Faults are dealt from a deck that is shuffled for each round, so that even a short run has every kind. */
export function planFaults({ seed, database, creations, faults, rate }: Options): PlannedFault[] {
  const deck = [...faultKinds(database), 'kill-replica' as const];
  const slotMs = Math.ceil((creations / rate / (faults + 1)) * 1000);
  return Array.from({ length: faults }, (_, index) => {
    const rank = (card: number) => draw(seed, `round ${Math.floor(index / deck.length)} ${card}`, 2 ** 32);
    const kind = deck[[...deck.keys()].sort((a, b) => rank(a) - rank(b))[index % deck.length]];
    return {
      kind,
      atMs: (index + 0.5) * slotMs + draw(seed, `start ${index}`, slotMs),
      lastsMs: (kind === 'freeze-replica' ? LEASE_MS : 0) + 1200 + draw(seed, `length ${index}`, 1800),
      variant: draw(seed, `variant ${index}`, 2),
    };
  });
}
