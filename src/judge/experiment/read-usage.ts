import { messageOf } from '../files';
import { readLog } from '../usage/read-log';
import { type Price, type Prices, type Usage, usageOf } from '../usage/usage';
import { type Field, given } from './field';

export function readPrices(field?: Field): Prices {
  const prices = new Map<string, Price>();
  for (const [model, entry] of field?.entries() ?? []) {
    const keys = entry.fields(['input', 'cachedInput', 'cacheWrite', 'output']);
    if (!given(keys.input) || !given(keys.output)) {
      entry.report(`The price of ${model} needs input and output, in dollars per million tokens.`);
    }
    prices.set(model, {
      input: keys.input?.number(),
      cachedInput: keys.cachedInput?.number(),
      cacheWrite: keys.cacheWrite?.number(),
      output: keys.output?.number(),
    });
  }
  return prices;
}

export interface UsageContext {
  prices: Prices;
  model?: string;
  locate: (path: string) => string;
}

/** `usage` is figures, a log's path, or both: `{ log: PATH, seconds: 956 }`. */
export function readUsage(field: Field | undefined, { prices, model, locate }: UsageContext): Usage {
  const keys = field?.isMapping ? field.fields(['tokens', 'seconds', 'costUsd', 'log']) : { log: field };
  const stated = {
    tokens: keys.tokens?.number({ whole: true }),
    seconds: keys.seconds?.number(),
    costUsd: keys.costUsd?.number(),
  };
  const path = given(keys.log)?.text();
  try {
    return usageOf(stated, path === undefined ? undefined : readLog(locate(path)), prices, model);
  } catch (error) {
    keys.log?.report(`usage: ${messageOf(error)}`);
    return usageOf(stated, undefined, prices);
  }
}
