import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { isInside, kindOf, readText } from '../../support/files';
import { isRecord, messageOf } from '../../support/values';
import type { Conflict, Kit } from './experiment';

export const MAX_KIT_FILE_MIB = 32;

export const conflictPath = (kitDir: string): string => `${kitDir}.conflict.json`;

function readJson(path: string): Record<string, unknown> {
  const text = readText(path, 1);
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new Error(`${path} is not JSON: ${messageOf(error)}`, { cause: error });
  }
  if (isRecord(json) && json.formatVersion === 1) return json;
  throw new Error(`${path} does not have formatVersion 1, the only one that this version reads.`);
}

function readConflict(path: string): Conflict {
  const json = readJson(path);
  const text = (key: keyof Conflict): string => {
    const value = json[key];
    if (value === undefined) throw new Error(`${path} has no "${key}".`);
    return typeof value === 'string' ? value : JSON.stringify(value);
  };
  return {
    file: text('file'),
    rule: text('rule'),
    checkId: text('checkId'),
    briefSays: text('briefSays'),
    exampleSays: text('exampleSays'),
  };
}

function filesAt(dir: string, path: unknown): string[] {
  if (typeof path !== 'string' || !isInside(join(dir, path), dir)) {
    throw new Error(`kit.json protects ${JSON.stringify(path)}, which is not a path inside the kit.`);
  }
  if (kindOf(join(dir, path)) !== 'folder') return [path];
  return globSync('**', { cwd: join(dir, path), dot: true }).map((file) => join(path, file));
}

/** Reads the evaluator's copy of the kit. A run's own `kit.json` is never believed. */
export function readKit(dir: string): Kit {
  if (kindOf(dir) !== 'folder') throw new Error(`there is no folder ${dir}.`);
  const manifest = join(dir, 'kit.json');
  if (kindOf(manifest) === 'missing') {
    throw new Error(`${dir} has no kit.json. Name a folder that "product-bff kit" wrote.`);
  }
  const { level, protected: paths } = readJson(manifest);
  if (level !== 'core' && level !== 'production') throw new Error(`${manifest} names no known level.`);
  if (!Array.isArray(paths)) throw new Error(`${manifest} has no list of protected files.`);

  const names = paths.flatMap((path) => filesAt(dir, path)).sort();
  const files = new Map(names.map((name) => [name, readText(join(dir, name), MAX_KIT_FILE_MIB)]));
  const hasConflict = kindOf(conflictPath(dir)) !== 'missing';
  return { dir, level, files, ...(hasConflict && { conflict: readConflict(conflictPath(dir)) }) };
}
