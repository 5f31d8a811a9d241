// INPUT-2: the body as a whole, and its media type.
import type { ScenarioGiven } from '../scenarios/scenario';
import type { Operation } from '../spec/operations';
import type { Draft } from '../stage/request';

/** A request to try, whether valid or not. */
export interface Case {
  name: string;
  title: string;
  send: Draft;
  given?: ScenarioGiven;
  /** What it covers if it is valid. */
  covers: string[];
}

const MEDIA_TYPES = {
  'json-with-charset': 'application/json; charset=utf-8',
  'json-with-charset-unspaced': 'application/json;charset=utf-8',
  missing: '$absent',
  text: 'text/plain',
  xml: 'application/xml',
  form: 'application/x-www-form-urlencoded',
  multipart: 'multipart/form-data; boundary=x',
  binary: 'application/octet-stream',
  'text-json': 'text/json',
  'json-suffix': 'application/merge-patch+json',
  'json-prefix': 'application/json-seq',
  'json-prefix-with-charset': 'application/json-seq; charset=utf-8',
  'json-at-the-end': 'x-application/json',
  'json-in-parameter': 'text/plain; format="application/json"',
  malformed: 'json',
};

/** A valid value of each field, as a scenario spells it. */
const FIELDS: Record<string, string> = {
  name: 'name',
  type: 'type',
  inventory: 'inventory',
  productid: 'product',
  count: 'count',
};

export function bodyCases({ name: to, inputs }: Operation): Case[] {
  const fields = inputs
    .filter((input) => input.in === 'body' && input.required)
    .map(({ name, schema, example }) => {
      const text = FIELDS[name] ? `\${${FIELDS[name]}}` : String(example);
      return { name, text, json: schema.type === 'string' ? `"${text}"` : text };
    });
  const members = fields.map(({ name, json }) => `"${name}":${json}`).join(',');
  const object = `{${members}}`;
  const spaced = fields.map(({ name, json }) => `"${name}" : ${json}`).reverse();
  const bodies = {
    spaced: `\r\n{\n\t${spaced.join(' ,\n\t')}\n}\n`,
    empty: '',
    'only-spaces': '  ',
    'not-json': '${token}',
    truncated: `{${members}`,
    'trailing-comma': `{${members},}`,
    'trailing-text': `${object} x`,
    'two-objects': object + object,
    'single-quotes': object.replaceAll('"', "'"),
    'with-comment': `{/* note */${members}}`,
    'with-nan': `{${members},"note":NaN}`,
    'empty-object': '{}',
    'other-case-names': `{${fields.map(({ name, json }) => `"${name.toUpperCase()}":${json}`).join(',')}}`,
    array: `[${object}]`,
    null: 'null',
    number: '5',
    boolean: 'true',
    'encoded-twice': JSON.stringify(object),
  };
  const form = fields.map(({ name, text }) => `${name}=${text}`).join('&');
  const drafts: Record<string, Draft> = {
    'body-missing': { to, body: '$absent', headers: { 'Content-Type': '$absent' } },
    'body-form-encoded': { to, rawBody: form, headers: { 'Content-Type': MEDIA_TYPES.form } },
  };
  for (const [name, rawBody] of Object.entries(bodies)) drafts[`body-${name}`] = { to, rawBody };
  for (const [name, type] of Object.entries(MEDIA_TYPES)) {
    drafts[`media-type-${name}`] = { to, headers: { 'Content-Type': type } };
  }
  return Object.entries(drafts).map(([name, send]) => {
    const title = name.replace(/^(body|media-type)-(.*)/, 'a $1 ($2)').replaceAll('-', ' ');
    return { name, title, send, covers: ['INPUT-2'] };
  });
}
