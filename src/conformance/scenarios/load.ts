import { readYamlDocuments } from '../../support/yaml';
import { type Fields, fieldsOf, isRecord, messageOf } from '../json';
import { yamlFilesIn } from '../spec/spec-files';
import { substitute } from './variables';

/** A scenario as it was written, not yet known to be one. */
export interface LoadedScenario {
  value: unknown;
  source: string;
}

const MAX_ROWS = 1000;
const MAX_ROW_CHARS = 1024 * 1024;

function rowsOf(each: unknown): Fields[] {
  if (!isRecord(each)) throw new Error('each must give a list of values for each name');
  let rows: Fields[] = [{}];
  for (const [name, values] of Object.entries(each)) {
    if (!Array.isArray(values) || values.length === 0)
      throw new Error(`each/${name} must be a list with values`);
    if (rows.length * values.length > MAX_ROWS) throw new Error(`each makes more than ${MAX_ROWS} scenarios`);
    // A value may repeat the ones before it, and so double in size at each name.
    if (rows.some((row) => JSON.stringify(row).length > MAX_ROW_CHARS))
      throw new Error('each makes values of over 1 MiB');
    rows = rows.flatMap((row) =>
      values.map((one: unknown) => ({ ...row, [name]: substitute(one, row, true) })),
    );
  }
  return rows;
}

/** One scenario for each combination of the values under `each`. A value may use the names before it. */
function expand(value: unknown): unknown[] {
  const { each, ...template } = fieldsOf(value);
  return each === undefined ? [value] : rowsOf(each).map((row) => substitute(template, row, true));
}

function readFile(file: string, problems: string[]): LoadedScenario[] {
  return readYamlDocuments(file).flatMap((document) => {
    document.throwIfMistaken();
    return [document.value ?? []].flat().flatMap((one: unknown, index) => {
      const source = `${file}:${document.lineOf([index])}`;
      try {
        return expand(one).map((expanded) => ({ value: expanded, source }));
      } catch (problem) {
        problems.push(`${source}: ${messageOf(problem)}`);
        return [];
      }
    });
  });
}

/** Every scenario under a folder. A file holds one scenario or a list of them. */
export function readScenarios(dir: string, problems: string[]): LoadedScenario[] {
  return yamlFilesIn(dir).flatMap((file) => {
    try {
      return readFile(file, problems);
    } catch (error) {
      problems.push(...messageOf(error).split('\n'));
      return [];
    }
  });
}
