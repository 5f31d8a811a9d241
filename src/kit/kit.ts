import { existsSync, lstatSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { messageOf } from '../support/values';
import { kitContents } from './contents';
import { asJson, type Files, isScript } from './files';
import { harborTask } from './harbor/task';
import { importHistory } from './history';
import { BUILD_PROMPT, TASK_FILE } from './instructions';
import { recordPath } from './manifest';
import { type KitOptions, refuseBadOptions } from './options';
import type { Practices } from './practices';

const RECORDS = ['conflict', 'defect'] as const;

function refuseTaken(root: string): void {
  const found = statSync(root, { throwIfNoEntry: false });
  if (found && !found.isDirectory()) throw new Error('it is a file. Name a new or empty folder.');
  if (found && readdirSync(root).length > 0) throw new Error('it is not empty. Name a new or empty folder.');
  // The judge would take an earlier kit's record for this one's.
  for (const record of RECORDS.map((kind) => recordPath(root, kind))) {
    if (lstatSync(record, { throwIfNoEntry: false })) {
      throw new Error(`${record} is left from an earlier kit. Remove it, or name another folder.`);
    }
  }
}

/** Writes all of the files and the history, or nothing. */
function writeAll(root: string, files: Files, history?: Buffer): void {
  const made = [join(root, '.git')];
  try {
    for (const [name, content] of Object.entries(files)) {
      const path = resolve(root, name);
      const folder = mkdirSync(dirname(path), { recursive: true });
      if (folder) made.push(folder);
      writeFileSync(path, content, { flag: 'wx', mode: isScript(content) ? 0o755 : 0o644 });
      made.push(path);
    }
    if (history) importHistory(root, history);
  } catch (error) {
    for (const path of made.filter((one) => existsSync(one))) rmSync(path, { recursive: true, force: true });
    throw error;
  }
}

/** Writes a kit into a new or empty folder, and says what it wrote. */
export function writeKit(dir: string, options: KitOptions, practices: Practices): string {
  if (dir.trim() === '') throw new Error('Name the folder to write.');
  refuseBadOptions(options);
  const { task, level, sensors } = options;
  const isHarbor = options.format === 'harbor';
  const root = resolve(dir);
  const contents = kitContents(options, practices);
  const kind = RECORDS.find((one) => contents[one]);
  const record = kind && { [recordPath(root, kind)]: asJson({ formatVersion: 1, ...contents[kind] }) };
  const files = isHarbor ? harborTask(contents, options) : contents.files;
  try {
    refuseTaken(root);
    writeAll(root, { ...files, ...record }, isHarbor ? undefined : contents.history);
  } catch (error) {
    throw new Error(`Cannot write to ${dir}: ${messageOf(error)}`, { cause: error });
  }
  const prompt = task === 'build' ? `"${BUILD_PROMPT}"` : `in ${TASK_FILE}.`;
  return [
    `Wrote a ${task === 'build' ? level : task} kit (sensors: ${sensors}) to ${dir}${isHarbor ? ', as a Harbor task' : ''}.`,
    ...(kind ? [`What was planted is in ${recordPath(root, kind)}. Keep that from the agents.`] : []),
    isHarbor
      ? "Check it with Harbor's oracle agent, which should score 1."
      : `Give each run a copy of its own, with the task ${prompt} Keep this one for the judge.`,
  ].join('\n');
}
