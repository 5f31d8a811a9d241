// The one place that knows where spec files are, so that the suite also works as a bundled script.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'yaml';
import { messageOf } from '../json';

const MAX_FILE_BYTES = 1024 * 1024;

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

/** Reads UTF-8, and the UTF-16 that Windows PowerShell writes, with any line ends or byte-order mark. */
export function readText(file: string): string {
  if (statSync(file).size > MAX_FILE_BYTES) throw new Error('it is larger than 1 MiB');
  const bytes = readFileSync(file);
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)] ?? 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n');
  } catch {
    throw new Error('it is not UTF-8; save it as UTF-8');
  }
}

export function readYaml(file: string): unknown {
  try {
    return parse(readText(file));
  } catch (error) {
    throw new Error(`Cannot read ${file}: ${messageOf(error)}`, { cause: error });
  }
}

/** Every YAML file under a folder, in a fixed order. Hidden files, such as editors leave, are passed over. */
export function yamlFilesIn(dir: string): string[] {
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${dir} is not a folder.`);
  return readdirSync(dir, { recursive: true, encoding: 'utf8' })
    .filter((file) => /\.ya?ml$/i.test(file) && !/(^|[\\/])\./.test(file))
    .sort()
    .map((file) => join(dir, file));
}
