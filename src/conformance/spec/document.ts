import { fieldsOf, isRecord } from '../json';
import type { Level } from '../run-result';
import { type Edition, LATEST_EDITION } from './editions';

/** OpenAPI 3.0 marks a bound as exclusive with a flag. The suite's numbers are integers, so it moves by one. */
function withInclusiveBounds(node: Record<string, unknown>): Record<string, unknown> {
  for (const [flag, bound, step] of [
    ['exclusiveMinimum', 'minimum', 1],
    ['exclusiveMaximum', 'maximum', -1],
  ] as const) {
    if (typeof node[flag] !== 'boolean') continue;
    if (node[flag] && typeof node[bound] === 'number') node[bound] += step;
    Reflect.deleteProperty(node, flag);
  }
  return node;
}

/** A document with every `$ref` followed and all that is marked as beyond this level or edition taken out. */
export function atLevel(document: unknown, level: Level, edition: Edition = LATEST_EDITION): unknown {
  const resolved = new Map<string, unknown>();

  function follow(ref: string): unknown {
    const steps = ref.split('/').slice(1);
    const target = steps.reduce((node, step) => fieldsOf(node)[step.replaceAll('~1', '/')], document);
    if (target === undefined) throw new Error(`The specs refer to ${ref}, which does not exist.`);
    if (!resolved.has(ref)) resolved.set(ref, visit(target));
    return resolved.get(ref);
  }

  function visit(node: unknown): unknown {
    if (Array.isArray(node)) return node.map(visit).filter((item) => item !== undefined);
    if (!isRecord(node)) return node;
    if (typeof node.$ref === 'string') return follow(node.$ref);
    if (level === 'core' && node['x-level'] === 'production') return undefined;
    if (Number(node['x-edition']) > edition) return undefined;

    const hidden = level === 'core' ? ((node['x-production-keywords'] ?? []) as string[]) : [];
    const entries = Object.entries(node)
      .filter(([key]) => !hidden.includes(key))
      .map(([key, value]): [string, unknown] => [key, visit(value)]);
    return withInclusiveBounds(Object.fromEntries(entries.filter(([, value]) => value !== undefined)));
  }

  return visit(document);
}
