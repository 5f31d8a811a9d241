// Users' text stays text, wherever it is written. Pages use the template in html.ts.
import { oneLine, printable } from './text';

const ENTITIES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&#39;',
};

const entity = (character: string): string => ENTITIES[character] ?? character;

/** Safe in an element's text and in a quoted attribute, in HTML and in XML. */
export const escapeMarkup = (text: string): string => printable(text).replace(/[&<>"']/g, entity);

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

export function shellWord(text: string): string {
  return /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** No markup, no link, no mention and no end of a table's cell. */
export function markdownText(text: string): string {
  return oneLine(text)
    .replace(/[\\`*_[\]|~#!$@]|:(?=\/\/)|(?<=www)\.|^[-+=]|(?<=^\d+)[.)]/gi, '\\$&')
    .replace(/[&<>]/g, entity);
}

/** A run of backticks that the text cannot close. */
function ticksAround(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

export function markdownCode(text: string): string {
  const ticks = ticksAround(text, 1);
  return `${ticks} ${oneLine(text)} ${ticks}`;
}

export function markdownBlock(text: string, language: string): string {
  const fence = ticksAround(text, 3);
  return `${fence}${language}\n${printable(text).trimEnd()}\n${fence}`;
}

/** The cells are Markdown already. */
export function markdownTable(headings: string[], rows: string[][]): string {
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replace(/(?<!\\)\|/g, '\\|')).join(' | ')} |`;
  return [headings, headings.map(() => '---'), ...rows].map(line).join('\n');
}

/** A spreadsheet runs a cell that starts like a formula, also after a semicolon where that is its separator. */
export function csvCell(value: string | number | boolean | null): string {
  if (typeof value !== 'string') return String(value ?? '');
  const text = oneLine(value).replace(/(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g, "$1'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
