// Takes Production out of an API document, so that a core kit's guides ask for no more than its brief.
import { type Document, isMap, isScalar, isSeq, parseDocument, visit, type YAMLMap } from 'yaml';

function isProduction(node: unknown, whole: Document): boolean {
  if (!isMap(node)) return false;
  const ref = node.get('$ref');
  if (typeof ref !== 'string') return node.get('x-level') === 'production';
  const steps = ref.split('/').map((step) => step.replaceAll('~1', '/'));
  return isProduction(whole.getIn(steps.slice(1)), whole);
}

function dropMarked(document: Document): void {
  const whole = document.clone();
  visit(document, {
    Pair: (_, { value }) => (isProduction(value, whole) ? visit.REMOVE : undefined),
    Map: (_, map) => {
      if (isProduction(map, whole)) return visit.REMOVE;
      const keywords = map.get('x-production-keywords');
      if (isSeq(keywords)) for (const key of [...keywords.toJSON(), 'x-production-keywords']) map.delete(key);
      return undefined;
    },
  });
}

/** Drops the lists and sections that have just lost their last entry. */
function dropEmptied(document: Document): void {
  const isEmptied = (key: unknown, value: unknown): boolean =>
    (isMap(value) &&
      value.items.length === 0 &&
      /^(\/|x-|headers$|content$|parameters$|securitySchemes$)/.test(String(key))) ||
    (isSeq(value) && value.items.length === 0 && String(key) === 'parameters');
  visit(document, { Pair: (_, { key, value }) => (isEmptied(key, value) ? visit.REMOVE : undefined) });
  if (!document.hasIn(['components', 'securitySchemes']) && document.has('security'))
    document.set('security', []);
}

function dropUnusedSchemas(document: Document): void {
  const text = document.toString();
  const schemas = document.getIn(['components', 'schemas']) as YAMLMap;
  schemas.items = schemas.items.filter(({ key }) => new RegExp(`/schemas/${String(key)}\\b`).test(text));
}

function reword(document: Document, productionRules: string[]): void {
  const ids = productionRules.join('|');
  const aside = new RegExp(`, or [^(),]*\\((${ids})\\)| \\((${ids})\\)`, 'g');
  visit(document, {
    Pair: (_, { key, value }) => {
      if (String(key) !== 'description' || !isScalar(value)) return undefined;
      const sentences = String(value.value).split(/(?<=\.)(?= )/);
      const kept = sentences.filter((sentence) => !/\bproduction\b/i.test(sentence));
      value.value = kept.join('').replace(aside, '');
      return value.value === '' ? visit.REMOVE : undefined;
    },
    Node: (_, node) => {
      node.commentBefore = undefined;
    },
  });
  document.commentBefore = null;
}

export function coreDocument(text: string, productionRules: string[]): string {
  const document = parseDocument(text);
  dropMarked(document);
  dropEmptied(document);
  dropUnusedSchemas(document);
  reword(document, productionRules);
  return document.toString({ lineWidth: 110 });
}
