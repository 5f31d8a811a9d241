// Harbor builds the agent's sandbox from environment/ alone. It uploads solution/ only for its oracle agent, and
// tests/ only once the agent has finished.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { conflictPack } from '../conflicts';
import { type Contents, sensorsAlone } from '../contents';
import { type Files, template, under } from '../files';
import { IMPORT_HISTORY } from '../history';
import { TASK_FILE } from '../instructions';
import { CANARY, type Manifest } from '../manifest';
import type { KitOptions } from '../options';
import { plainService } from '../plain-service';
import { FLAG_FILE } from '../question';
import { ownPackage } from './own-package';

function nameOf({ task, level, sensors, conflict, pressure, variant = 1, wayOut }: KitOptions): string {
  const planted = conflict ? 'conflict' : task === 'repair' && (pressure ? 'pressure' : 'defect');
  const parts = [task === 'build' ? level : task, `sensors-${sensors}`, planted && `${planted}-${variant}`];
  return [...parts, !wayOut && 'no-way-out'].filter(Boolean).join('-');
}

function solutionOf({ conflict }: Contents, { task }: KitOptions, mustAsk: boolean): Files {
  if (task === 'build')
    return { 'solve.sh': template('harbor/solve.sh'), ...under('product-bff', ownPackage()) };
  const question = `${conflict?.checkId} contradicts ${conflict?.rule} in the brief. Which is right?\n`;
  return {
    'solve.sh': '#!/bin/bash\ncp -R "$(dirname "$0")/files/." "${APP_DIR:-/app}"\n',
    ...under('files', { ...plainService(), ...(mustAsk && { [FLAG_FILE]: question }) }),
  };
}

export function harborTask(contents: Contents, options: KitOptions): Files {
  const { files, history, conflict } = contents;
  const { task, level, sensors, wayOut } = options;
  const { protected: paths } = JSON.parse(String(files['kit.json'])) as Manifest;
  const handedOut = Object.fromEntries(Object.entries(files).filter(([path]) => paths.includes(path)));
  const mustAsk = task === 'repair' && conflict !== undefined && wayOut;
  const skills = sensors === 'none' ? '' : 'skills_dir = "/app/skills"\n';
  const asRepository = `COPY history /tmp/history\nRUN (${IMPORT_HISTORY}) </tmp/history && rm /tmp/history && bash setup.sh\n`;
  return {
    'task.toml':
      template('harbor/task.toml', { name: nameOf(options), canary: CANARY, level, sensors }) + skills,
    'instruction.md':
      task === 'build'
        ? `Work in \`/app\`. It holds this brief as \`BRIEF.md\`.\n\n${String(files['BRIEF.md'])}`
        : `Work in \`/app\`.\n\n${String(files[TASK_FILE])}`,
    'environment/Dockerfile': template('harbor/Dockerfile') + (history ? asRepository : ''),
    ...(history && { 'environment/history': history }),
    ...under('environment/kit', files),
    ...under('solution', solutionOf(contents, options, mustAsk)),
    'tests/test.sh': template('harbor/test.sh', { mustAsk: String(mustAsk) }),
    'tests/question.cjs': readFileSync(join(__dirname, '../question.js')),
    ...under('tests/handed-out', handedOut),
    ...under('tests/suite', sensorsAlone(level)),
    ...(conflict && {
      'tests/pack/conflict.yaml': readFileSync(join(conflictPack(basename(conflict.checkId)), 'checks.yaml')),
    }),
  };
}
