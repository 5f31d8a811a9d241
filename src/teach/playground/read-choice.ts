import { Refusal } from '../../sandbox/control/rule-schemas';
import { type Choice, KAFKA, OPERATIONS, ORDER_API, RETRIES } from './choices';

export const MAX_TEXT_CHARS = 4000;

function fieldsOf(body: Buffer): Record<string, unknown> {
  try {
    const json: unknown = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(body));
    return { ...(json as object) };
  } catch {
    throw new Refusal(400, 'The body must be JSON in UTF-8.');
  }
}

export function readChoice(body: Buffer): Choice {
  const fields = fieldsOf(body);
  function oneOf<Menu extends object>(name: string, menu: Menu): keyof Menu {
    const value = fields[name];
    if (typeof value === 'string' && Object.hasOwn(menu, value)) return value as keyof Menu;
    throw new Refusal(400, `"${name}" must be one of ${Object.keys(menu).join(', ')}.`);
  }
  const { text } = fields;
  if (typeof text !== 'string' || text.length > MAX_TEXT_CHARS) {
    throw new Refusal(400, `"text" must be a string of ${MAX_TEXT_CHARS} characters at most.`);
  }
  return {
    operation: oneOf('operation', OPERATIONS),
    text,
    orderApi: oneOf('orderApi', ORDER_API),
    retries: oneOf('retries', RETRIES),
    kafka: oneOf('kafka', KAFKA),
  };
}
