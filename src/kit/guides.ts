import { join, relative, sep } from 'node:path';
import { isMap, isSeq, parseDocument, stringify } from 'yaml';
import type { Level } from '../conformance/run-result';
import { yamlFilesIn } from '../conformance/spec/spec-files';
import { coreDocument } from './core-document';
import { PACKAGE_ROOT, packageText } from './files';
import { type Rulebook, rulebookAt } from './rulebook';

export const ORDER_API = 'spec/order-api.yaml';
const DOCUMENTS = ['openapi.yaml', 'asyncapi.yaml', ORDER_API];

const isProduction = (scenario: unknown): boolean =>
  isMap(scenario) && scenario.get('level') === 'production';

/** The file without its Production scenarios, or nothing if it has no others. */
function coreScenarios(text: string): string | undefined {
  const document = parseDocument(text);
  const { contents } = document;
  if (!isSeq(contents)) return isProduction(contents) ? undefined : text;
  if (!contents.items.some(isProduction)) return text;
  contents.items = contents.items.filter((scenario) => !isProduction(scenario));
  return contents.items.length > 0 ? document.toString({ lineWidth: 110 }) : undefined;
}

/** The specs, examples and scenarios of one level, laid out as the sensors expect them. */
export function guidesAt(level: Level, rulebook: Rulebook): Record<string, string> {
  const guides: Record<string, string> = {
    'spec/rules.yaml': stringify(rulebook, { lineWidth: 110 }),
    'spec/scenario.schema.json': packageText('spec/scenario.schema.json'),
  };
  const { rules } = rulebookAt('production');
  const productionRules = rules.filter((rule) => rule.level === 'production').map(({ id }) => id);
  for (const path of DOCUMENTS) {
    guides[path] = level === 'core' ? coreDocument(packageText(path), productionRules) : packageText(path);
  }
  for (const file of ['examples', 'scenarios'].flatMap((dir) =>
    yamlFilesIn(join(PACKAGE_ROOT, 'spec', dir)),
  )) {
    const path = relative(PACKAGE_ROOT, file).replaceAll(sep, '/');
    const text = level === 'core' ? coreScenarios(packageText(path)) : packageText(path);
    if (text !== undefined) guides[path] = text;
  }
  return guides;
}
