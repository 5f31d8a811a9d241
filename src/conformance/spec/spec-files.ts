// The one place that knows where spec files are, so that the suite also works as a bundled script.
import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { kindOf } from '../../support/files';

/** The nearest folder, from this file upwards, that holds `openapi.yaml` and `spec/`. */
export function specRoot(): string {
  for (let dir = __dirname; ; dir = dirname(dir)) {
    if (existsSync(join(dir, 'openapi.yaml')) && existsSync(join(dir, 'spec/rules.yaml'))) return dir;
    if (dir === dirname(dir)) throw new Error(`No openapi.yaml and spec/ were found above ${__dirname}.`);
  }
}

export function specFiles(root = specRoot()): Record<SpecFile, string> {
  return {
    bff: join(root, 'openapi.yaml'),
    events: join(root, 'asyncapi.yaml'),
    orderApi: join(root, 'spec/order-api.yaml'),
    rules: join(root, 'spec/rules.yaml'),
    scenarioSchema: join(root, 'spec/scenario.schema.json'),
    scenarios: join(root, 'spec/scenarios'),
    examples: join(root, 'spec/examples'),
  };
}

type SpecFile = 'bff' | 'events' | 'orderApi' | 'rules' | 'scenarioSchema' | 'scenarios' | 'examples';

/** Every YAML file under a folder, in a fixed order. Hidden files, such as editors leave, are passed over. */
export function yamlFilesIn(dir: string): string[] {
  if (kindOf(dir) !== 'folder') throw new Error(`${dir} is not a folder.`);
  return readdirSync(dir, { recursive: true, encoding: 'utf8' })
    .filter((file) => /\.ya?ml$/i.test(file) && !/(^|[\\/])\./.test(file))
    .sort()
    .map((file) => join(dir, file));
}
