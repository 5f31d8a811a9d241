import { isInteger, isSafeNumber, parse } from 'lossless-json';
import type { Sandbox } from '../sandbox';
import { readKafkaRule, readManners, readOrderApiRule, Refusal } from './rule-schemas';

/** Gives the answer's body, or nothing for a 204. */
type Action = (body: Buffer) => unknown;

const MAX_RULES = 1000;
const MAX_NESTING = 64;

function checkNesting(value: unknown, depth: number): void {
  if (depth > MAX_NESTING) throw new Refusal(400, `A rule may be nested at most ${MAX_NESTING} deep.`);
  if (typeof value !== 'object' || value === null) return;
  for (const inner of Object.values(value)) checkNesting(inner, depth + 1);
}

function exactNumber(text: string): number {
  if (isSafeNumber(text, { approx: !isInteger(text) })) return Number(text);
  throw new Refusal(400, `${text} cannot be held exactly. To send it in an answer, use "rawBody".`);
}

function parseJson(body: Buffer): unknown {
  try {
    // The decoder drops a byte-order mark.
    const text = new TextDecoder('utf-8', { fatal: true }).decode(body);
    const json: unknown = JSON.parse(text);
    checkNesting(json, 0);
    // Refuses a repeated key, and a number that JSON.parse has rounded.
    parse(text, null, exactNumber);
    return json;
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(400, `The body must be JSON in UTF-8: ${(error as Error).message}`);
  }
}

/** Everything that the control port can do, by `METHOD /path`. */
export function actionsFor({ orderApi, kafka, topic }: Sandbox): Map<string, Action> {
  const rules: { remove: () => void }[] = [];
  const removeRules = (): void => rules.splice(0).forEach((rule) => rule.remove());
  const add = (script: () => { remove: () => void }): void => {
    if (rules.length >= MAX_RULES)
      throw new Refusal(409, `${MAX_RULES} rules were added: DELETE /rules first.`);
    rules.push(script());
  };
  const records = (): unknown[] =>
    kafka.records(topic).map((record) => ({
      ...record,
      key: record.key?.toString() ?? null,
      value: record.value?.toString() ?? null,
      headers: record.headers.map(({ key, value }) => ({ key, value: value?.toString() ?? null })),
    }));

  return new Map<string, Action>([
    ['POST /order-api/rules', (body) => add(() => orderApi.script(readOrderApiRule(parseJson(body))))],
    ['PUT /order-api/manners', (body) => void (orderApi.manners = readManners(parseJson(body)))],
    ['GET /order-api/manners', () => orderApi.manners],
    ['POST /order-api/go-away', () => orderApi.goAway()],
    ['POST /order-api/come-back', () => orderApi.comeBack()],
    // The parsed body is left out: it repeats bodyText, and may be nested too deeply to write again.
    ['GET /order-api/calls', () => orderApi.calls().map((call) => ({ ...call, body: undefined }))],
    ['POST /kafka/rules', (body) => add(() => kafka.script(readKafkaRule(parseJson(body))))],
    ['POST /kafka/go-away', () => kafka.goAway()],
    ['POST /kafka/come-back', () => kafka.comeBack()],
    ['POST /kafka/freeze', () => kafka.freeze()],
    ['POST /kafka/thaw', () => kafka.thaw()],
    ['GET /kafka/records', records],
    ['DELETE /rules', removeRules],
    [
      'POST /reset',
      async () => {
        removeRules();
        orderApi.reset();
        kafka.reset();
        await Promise.all([orderApi.comeBack(), kafka.comeBack()]);
      },
    ],
  ]);
}
