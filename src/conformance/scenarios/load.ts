import { isSeq, LineCounter, parseAllDocuments } from 'yaml';
import { type Fields, fieldsOf, isRecord, messageOf } from '../json';
import { readText, yamlFilesIn } from '../spec/spec-files';
import { substitute } from './variables';

/** A scenario as it was written, not yet known to be one. */
export interface LoadedScenario {
  value: unknown;
  source: string;
}

const MAX_ROWS = 1000;
const MAX_DEPTH = 32;

function rowsOf(each: unknown): Fields[] {
  if (!isRecord(each)) throw new Error('each must give a list of values for each name');
  return Object.entries(each).reduce<Fields[]>(
    (rows, [name, values]) => {
      if (!Array.isArray(values) || values.length === 0)
        throw new Error(`each/${name} must be a list with values`);
      if (rows.length * values.length > MAX_ROWS)
        throw new Error(`each makes more than ${MAX_ROWS} scenarios`);
      return rows.flatMap((row) =>
        values.map((value: unknown) => ({ ...row, [name]: substitute(value, row, true) })),
      );
    },
    [{}],
  );
}

function refuseDepth(value: unknown, depth = 0): void {
  if (depth > MAX_DEPTH) throw new Error(`it is nested more than ${MAX_DEPTH} levels deep`);
  if (typeof value === 'object' && value !== null)
    for (const item of Object.values(value)) refuseDepth(item, depth + 1);
}

/** One scenario for each combination of the values under `each`. A value may use the names before it. */
function expand(value: unknown): unknown[] {
  refuseDepth(value);
  const { each, ...template } = fieldsOf(value);
  return each === undefined ? [value] : rowsOf(each).map((row) => substitute(template, row, true));
}

function readFile(file: string, problems: string[]): LoadedScenario[] {
  const lineCounter = new LineCounter();
  return parseAllDocuments(readText(file), { lineCounter, merge: true }).flatMap((document) => {
    const [error] = document.errors;
    if (error) throw new Error(error.message.split('\n')[0]?.replace(/:$/, ''));
    const value: unknown = document.toJS({ maxAliasCount: 1000 });
    if (value === null) return [];
    const nodes = isSeq(document.contents) ? document.contents.items : [document.contents];

    return (Array.isArray(value) ? (value as unknown[]) : [value]).flatMap((one, index) => {
      const source = `${file}:${lineCounter.linePos(nodes[index]?.range[0] ?? 0).line}`;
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
      problems.push(`${file}: ${messageOf(error)}`);
      return [];
    }
  });
}
