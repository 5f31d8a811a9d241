import { randomUUID } from 'node:crypto';
import { creationResult, type Attempt } from '../service/order-api/outcome-mapping';
import { Transport } from '../service/order-api/transport';
import { patienceMsOf, type Config } from '../service/platform/config/config';
import { note, ok, problem, type Finding } from './finding';
import { failed } from './mends';

const idsIn = (attempts: Attempt[]): number[] => [
  ...new Set(attempts.flatMap((attempt) => (attempt.state === 'created' ? attempt.id : []))),
];

/** Two calls at once, which find keys that have no lock, and then a third, which finds keys that are ignored. */
async function createUnderOneKey(config: Config, name: string): Promise<[Attempt, Attempt, Attempt]> {
  const transport = new Transport(config);
  const body = JSON.stringify({ name, type: 'other', inventory: 1 });
  const headers = { 'Idempotency-Key': randomUUID() };
  const limits = { patienceMs: patienceMsOf(config), resendForMs: 0, signal: new AbortController().signal };
  const send = async (): Promise<Attempt> => {
    const reply = await transport.post('/products', body, headers, limits);
    const attempt = creationResult(reply, [config.ORDER_API_KEY]);
    // A 409 says that another call has the key, so this one stored nothing.
    return reply.kind === 'answered' && reply.status === 409 ? { ...attempt, mayExist: false } : attempt;
  };
  try {
    return [...(await Promise.all([send(), send()])), await send()];
  } finally {
    transport.close();
  }
}

/** Why the key cannot be trusted, if it cannot. */
function breachIn([first, second, later]: [Attempt, Attempt, Attempt]): string | undefined {
  const overlapping = idsIn([first, second]);
  if (later.state === 'created' && overlapping.length > 0 && !overlapping.includes(later.id))
    return 'A second call under one key stored a second product.';
  if (overlapping.length > 1) return 'Two overlapping calls under one key stored two products.';
  if (overlapping.length > 0 && later.state === 'failed')
    return 'A second call under one key was refused, where the first id was due.';
  return undefined;
}

function verdictOn(attempts: [Attempt, Attempt, Attempt], honoursKeys: boolean): Finding {
  const breach = breachIn(attempts);
  if (breach) {
    return honoursKeys
      ? problem(`${breach} A retry could double an order.`, 'Set ORDER_API_HONOURS_KEYS=false.')
      : ok(`${breach} ORDER_API_HONOURS_KEYS must stay false.`);
  }
  const [first, second, later] = attempts;
  // An overlapping call may get 409, or be turned away. Any other trouble may hide a second product.
  const unclear = [first, second].some(({ state, mayExist }) => state !== 'created' && mayExist);
  if (later.state === 'created' && idsIn([first, second]).length > 0 && !unclear) {
    const advice = honoursKeys ? 'may stay true' : 'could be true';
    return ok(`Overlapping and repeated calls under one key gave one id. ORDER_API_HONOURS_KEYS ${advice}.`);
  }
  const [failure] = attempts.flatMap((attempt) => ('failure' in attempt ? attempt.failure : []));
  return failure
    ? failed('POST /products', failure)
    : problem(
        'POST /products got no final answer, so whether keys are honoured is unknown.',
        "See the Order API's log, and its gateway's. Until then, set ORDER_API_HONOURS_KEYS=false.",
      );
}

export async function checkKeys(config: Config, create: boolean): Promise<Finding[]> {
  if (!create)
    return [note('Creations are unchecked. --create says whether ORDER_API_HONOURS_KEYS is right.')];
  const name = `product-bff doctor ${new Date().toISOString()}`;
  const attempts = await createUnderOneKey(config, name);
  const ids = idsIn(attempts);
  const known = ids.length > 0 ? ` (id ${ids.join(', ')})` : '';
  return [
    verdictOn(attempts, config.ORDER_API_HONOURS_KEYS),
    ...(attempts.some(({ mayExist }) => mayExist)
      ? [note(`You may delete any product "${name}"${known}.`)]
      : []),
  ];
}
