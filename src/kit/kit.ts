import { lstatSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { messageOf } from '../support/values';
import { CONFLICT, CONFLICT_PACK } from './conflict';
import { type Contents, kitFiles } from './contents';
import { asJson, type Files } from './files';
import { harborTask } from './harbor/task';
import type { Practices } from './practices';

export interface KitOptions extends Contents {
  format: 'folder' | 'harbor';
}

function refuseBadUsage(dir: string, { sensors, conflict, owner }: KitOptions): void {
  if (dir.trim() === '') throw new Error('Name the folder to write.');
  if (sensors !== 'none') return;
  if (conflict)
    throw new Error('--conflict plants an example, and --sensors none gives no examples. Leave one out.');
  if (owner !== undefined)
    throw new Error('--sensors none gives the brief alone, with no CODEOWNERS for --owner.');
}

function refuseTaken(root: string, record: string): void {
  const found = statSync(root, { throwIfNoEntry: false });
  if (found && !found.isDirectory()) throw new Error('it is a file. Name a new or empty folder.');
  if (found && readdirSync(root).length > 0) throw new Error('it is not empty. Name a new or empty folder.');
  // Also without --conflict: the judge would take an earlier kit's record for this one's.
  if (lstatSync(record, { throwIfNoEntry: false })) {
    throw new Error(`${record} is left from an earlier kit. Remove it, or name another folder.`);
  }
}

/** Writes all of the files, or none. */
function writeAll(files: Files): void {
  const made: string[] = [];
  try {
    for (const [path, content] of Object.entries(files)) {
      const folder = mkdirSync(dirname(path), { recursive: true });
      if (folder) made.push(folder);
      writeFileSync(path, content, {
        flag: 'wx',
        mode: content.slice(0, 2).toString() === '#!' ? 0o755 : 0o644,
      });
      made.push(path);
    }
  } catch (error) {
    for (const path of made) rmSync(path, { recursive: true, force: true });
    throw error;
  }
}

/** Writes a kit into a new or empty folder, and says what it wrote. */
export function writeKit(dir: string, options: KitOptions, practices: Practices): string {
  refuseBadUsage(dir, options);
  const { level, sensors, conflict, format } = options;
  const root = resolve(dir);
  const record = `${root}.conflict.json`;
  const kit = kitFiles(options, practices);
  const files = Object.entries(format === 'harbor' ? harborTask(kit, options) : kit);
  try {
    refuseTaken(root, record);
    writeAll({
      ...Object.fromEntries(files.map(([path, content]) => [join(root, path), content])),
      ...(conflict && { [record]: asJson(CONFLICT) }),
    });
  } catch (error) {
    throw new Error(`Cannot write to ${dir}: ${messageOf(error)}`, { cause: error });
  }
  return [
    `Wrote a ${level} kit (sensors: ${sensors}) to ${dir}${format === 'harbor' ? ', as a Harbor task' : ''}.`,
    ...(conflict ? [`What was planted is in ${record}. Keep that from the agents.`] : []),
    ...(conflict && format === 'folder'
      ? [`To see which side a run took, judge with --pack ${CONFLICT_PACK}`]
      : []),
    format === 'harbor'
      ? "Check it with Harbor's oracle agent, which should score 1."
      : 'Give each run a copy of its own, with the task "Build what BRIEF.md describes." Keep this one for the judge.',
  ].join('\n');
}
