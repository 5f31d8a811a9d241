import { type AddedFields, Data } from '../data';
import type { Fields } from '../json';
import { Random } from '../random';
import { DEFAULT_SLACK_MS, drawSettings } from '../stage/settings';
import { variablesOf } from './variables';

/** Data as a run would draw it, for looking at a scenario without playing it. */
export function sample(added?: AddedFields): { data: Data; variables: Fields } {
  const random = new Random(0, 'sample');
  const data = new Data(random, undefined, added);
  const addresses = { orderApiUrl: 'http://127.0.0.1:1', kafkaAddress: '127.0.0.1:2' };
  const variables = variablesOf(data, { ...drawSettings(random), ...addresses, slackMs: DEFAULT_SLACK_MS });
  return { data, variables };
}
