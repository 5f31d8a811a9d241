import { escapeMarkup } from './escape';

/** Markup that is safe to put in a page. Make it with `html`; construct it only from our own constants. */
export class Html {
  constructor(readonly markup: string) {}

  toString(): string {
    return this.markup;
  }
}

/** `false`, `null` and `undefined` draw nothing, so that `condition && html` reads well. */
export type Content = Html | string | number | false | null | undefined | readonly Content[];

function draw(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (content === false || content === null || content === undefined) return '';
  if (typeof content === 'object') return content.map(draw).join('');
  return escapeMarkup(String(content));
}

const unindented = new WeakMap<TemplateStringsArray, string[]>();

/** A template that escapes every value. Its own indentation is dropped, to keep a long page light. */
export function html(template: TemplateStringsArray, ...values: Content[]): Html {
  const parts = unindented.get(template) ?? template.map((part) => part.replace(/\n\s+/g, '\n'));
  unindented.set(template, parts);
  return new Html(parts.map((part, index) => part + draw(values[index])).join(''));
}
