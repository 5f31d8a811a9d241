import { Refusal } from '../../sandbox/control/rule-schemas';
import { schemaProblems } from '../../support/schema';
import { type Choice, MENUS } from './choices';

export const MAX_TEXT_CHARS = 4000;

const menus = Object.entries(MENUS).map(([name, options]) => [name, Object.keys(options)] as const);
const DEFAULTS = {
  ...Object.fromEntries(menus.map(([name, [first]]) => [name, first])),
  text: '',
  key: '',
  sandbox: '',
};
const SCHEMA = {
  type: 'object',
  properties: {
    ...Object.fromEntries(menus.map(([name, values]) => [name, { enum: values }])),
    text: { type: 'string', maxLength: MAX_TEXT_CHARS, description: `${MAX_TEXT_CHARS} characters at most` },
    key: {
      type: 'string',
      pattern: '^[ -~]{0,300}$',
      description: 'printable ASCII, which a header can carry',
    },
    sandbox: { type: 'string' },
  },
};

/** The page leaves out the controls that it has disabled. */
export function readChoice(body: Buffer): Choice {
  let fields: unknown;
  try {
    fields = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(body));
  } catch {
    throw new Refusal(400, 'The body must be JSON in UTF-8.');
  }
  const [problem] = schemaProblems(SCHEMA, fields);
  if (problem) throw new Refusal(400, problem.message);
  return { ...DEFAULTS, ...(fields as object) } as Choice;
}
