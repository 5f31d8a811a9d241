import { LineCounter } from 'yaml';
import { parseDocuments } from '../support/yaml-syntax';

/** The documents of a YAML text, or undefined if it cannot be read exactly. */
export function yamlOf(text: string): unknown[] | undefined {
  if (/(?<![\w.])[\d.]{16,}(?!\w)/.test(text)) return undefined;
  try {
    const documents = parseDocuments(text, new LineCounter(), (_, message) => {
      throw new Error(message);
    });
    return documents.map((document): unknown => document.toJS({ maxAliasCount: 10_000 }));
  } catch {
    return undefined;
  }
}
