import { mkdir, readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { RunResult } from '../run-result';
import { FORMAT_VERSION, replaceFile, toJson } from './files';
import { EVIDENCE_FOLDER, evidencePath } from './names';

const FORMAT = 'product-bff-evidence';

/** Ours if it says so and still has the name that we gave it: a copy under another name is the user's. */
async function isOurs(dir: string, path: string): Promise<boolean> {
  try {
    const { format, id } = JSON.parse(await readFile(join(dir, path), 'utf8')) as Record<string, unknown>;
    return format === FORMAT && typeof id === 'string' && evidencePath(id) === path;
  } catch {
    return false;
  }
}

/** One file for each check, uncut. The evidence of an earlier run goes, lest it be taken for this one's. */
export async function writeEvidence({ checks, seed }: RunResult, dir: string): Promise<void> {
  const folder = join(dir, EVIDENCE_FOLDER);
  await mkdir(folder, { recursive: true });

  const current = new Map(checks.map((check) => [evidencePath(check.id), check]));
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const path = `${EVIDENCE_FOLDER}/${entry.name}`;
    const leftOver = entry.isFile() && path.endsWith('.json') && !current.has(path);
    if (leftOver && (await isOurs(dir, path))) await rm(join(dir, path));
  }
  for (const [path, check] of current) {
    const evidence = { format: FORMAT, formatVersion: FORMAT_VERSION, seed, ...check };
    await replaceFile(join(dir, path), toJson(evidence));
  }
}
