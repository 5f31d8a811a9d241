// What the Order API really did with a creation, which its caller cannot see.
import type { Call } from '../../sandbox';
import { counted } from '../../support/text';

export interface CreationRun {
  noun: string;
  /** The calls to its route: those of earlier runs on this sandbox, and those of this one. */
  earlier: Call[];
  calls: Call[];
  deferred: boolean;
  created: boolean;
  stockTaken: number;
}

const keyOf = (call?: Call): string | undefined => call?.headers['idempotency-key'];
const stores = (call: Call): boolean => call.storedId !== undefined;

export function tally({ noun, earlier, calls }: CreationRun): string {
  const total =
    earlier.length > 0 ? ` (${[...earlier, ...calls].filter(stores).length} on this sandbox)` : '';
  return `${counted(calls.length, 'call')}, ${counted(calls.filter(stores).length, noun)} stored${total}`;
}

export function isDoubled({ earlier, calls }: CreationRun): boolean {
  const alike = [...earlier, ...calls].filter((call) => stores(call) && keyOf(call) === keyOf(calls[0]));
  return alike.length > 1 && calls.some(stores);
}

function story(run: CreationRun): string {
  const { noun, earlier, calls, deferred, created } = run;
  const stored = calls.find(stores);
  if (isDoubled(run))
    return `The ${noun} is doubled, and the BFF cannot tell. The calls had one key, but this Order API stored more than one of them. ORDER_API_HONOURS_KEYS=false prevents it: the BFF then never sends a second call.`;
  if (stored && earlier.some((call) => stores(call) && call.bodyText === stored.bodyText))
    return `It stored ${noun} ${stored.storedId ?? ''} beside an earlier one with the same fields. Only the same Idempotency-Key on both requests tells the BFF that they are one.`;
  if (calls.length === 0) return created ? 'The BFF knew the key, and gave the same id without a call.' : '';
  if (!created) return stored ? `It stored ${noun} ${stored.storedId ?? ''}. The BFF never got that id.` : '';
  if (calls.length > 1 || !stored) return `Every call had the same key, so the ${noun} was stored once.`;
  return deferred
    ? 'The call stayed open after the 202, and its late answer ended the monitor. No retry was needed.'
    : '';
}

export function findings(run: CreationRun): string {
  const stock =
    run.stockTaken > 0
      ? `Each call that it worked on took stock, a replay too: ${run.stockTaken} in all.`
      : '';
  const answered = (status: number): boolean => run.calls.some(({ answer }) => answer?.status === status);
  return [
    answered(504) && "A gateway's 504 is no answer: the work went on behind it.",
    answered(409) && 'A 409 means that the key is still being worked on.',
    story(run),
    stock,
  ]
    .filter(Boolean)
    .join(' ');
}
