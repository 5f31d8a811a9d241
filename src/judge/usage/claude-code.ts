import { isRecord } from '../../support/values';
import { finalTotals } from './running-totals';
import { amount, type Logged, sum, totalOf } from './usage';

type Message = Record<string, unknown>;

export const isClaudeCodeMessage = ({ type }: Message): boolean =>
  type === 'result' || type === 'assistant' || type === 'system';

/** `modelUsage` includes subagents, which `usage` leaves out. Cached tokens are not a part of the input. */
function spentOf({ modelUsage, usage }: Message): Logged['spent'] {
  const byModel = Object.entries(isRecord(modelUsage) ? modelUsage : {}).flatMap(([model, used]) => {
    if (!isRecord(used)) return [];
    const tokens = {
      input: amount(used.inputTokens),
      cachedInput: amount(used.cacheReadInputTokens),
      cacheWrite: amount(used.cacheCreationInputTokens),
      output: amount(used.outputTokens),
    };
    return [{ model, tokens }];
  });
  if (byModel.length > 0 || !isRecord(usage)) return byModel;
  const tokens = {
    input: amount(usage.input_tokens),
    cachedInput: amount(usage.cache_read_input_tokens),
    cacheWrite: amount(usage.cache_creation_input_tokens),
    output: amount(usage.output_tokens),
  };
  return [{ tokens }];
}

/** The output of `claude -p` as `json` or `stream-json`. Only results count: other messages repeat their usage. */
export function readClaudeCode(messages: Message[]): Logged {
  const results = messages.filter(({ type }) => type === 'result');
  const lastOf = (kind: string): number => messages.findLastIndex(({ type }) => type === kind);
  // Work after the last result is in no total.
  if (lastOf('assistant') > lastOf('result')) return { spent: [] };

  const totals = finalTotals(results, (result) => [result.session_id, totalOf(spentOf(result))]);
  const costs = totals.map((result) => amount(result.total_cost_usd));
  const durationMs = sum(results.map((result) => amount(result.duration_ms)));
  return {
    spent: totals.flatMap(spentOf),
    ...(durationMs > 0 && { seconds: durationMs / 1000 }),
    ...(!costs.includes(0) && { costUsd: sum(costs) }),
  };
}
