import { fieldsOf, isRecord } from '../json';
import { atLevel } from './document';
import { breach } from './schema';
import type { Specs } from './specs';

function examplesAt(node: Record<string, unknown>): unknown[] {
  const listed = Array.isArray(node.examples) ? node.examples : Object.values(fieldsOf(node.examples));
  const values = listed.map((example) => fieldsOf(example).value ?? fieldsOf(example).payload);
  return 'example' in node ? [node.example, ...values] : values;
}

/** Holds each example inside the three API documents to the schema that it stands beside. */
export function validateInlineExamples(specs: Specs): { count: number; problems: string[] } {
  const seen = new Set<unknown>();
  const outcome = { count: 0, problems: [] as string[] };

  function visit(node: unknown, where: string): void {
    if (typeof node !== 'object' || node === null || seen.has(node)) return;
    seen.add(node);
    const schema = fieldsOf(node).schema ?? fieldsOf(node).payload;
    for (const example of isRecord(schema) ? examplesAt(fieldsOf(node)) : []) {
      outcome.count += 1;
      const problem = breach(fieldsOf(schema), example, 'example');
      if (problem) outcome.problems.push(`${where}: ${problem}`);
    }
    for (const [key, child] of Object.entries(node)) {
      if (!key.startsWith('example') && child !== schema) visit(child, `${where} ${key}`);
    }
  }

  for (const name of ['bff', 'orderApi', 'events'] as const) {
    visit(atLevel(specs.documents[name], 'production'), `${specs.files[name]}:`);
  }
  return outcome;
}
