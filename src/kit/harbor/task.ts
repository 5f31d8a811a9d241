// Harbor builds the agent's sandbox from environment/ alone. It uploads solution/ only for its oracle agent, and
// tests/ only once the agent has finished.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CONFLICT_PACK } from '../conflict';
import { type Contents, sensorsAlone } from '../contents';
import { type Files, template, under } from '../files';
import { FLAG_FILE } from '../instructions';
import { ownPackage } from './own-package';

const conflictPack = (): Files =>
  Object.fromEntries(
    readdirSync(CONFLICT_PACK).map((name) => [name, readFileSync(join(CONFLICT_PACK, name))]),
  );

export function harborTask(kit: Files, { level, sensors, conflict }: Contents): Files {
  const { protected: paths } = JSON.parse(String(kit['kit.json'])) as { protected: string[] };
  const handedOut = Object.fromEntries(Object.entries(kit).filter(([path]) => paths.includes(path)));
  return {
    'task.toml': template('harbor/task.toml', { level, sensors }),
    'instruction.md': `Work in \`/app\`. It holds this brief as \`BRIEF.md\`.\n\n${String(kit['BRIEF.md'])}`,
    'environment/Dockerfile': template('harbor/Dockerfile'),
    ...under('environment/kit', kit),
    'solution/solve.sh': template('harbor/solve.sh'),
    ...under('solution/product-bff', ownPackage()),
    'tests/test.sh': template('harbor/test.sh', { flagFile: FLAG_FILE }),
    ...under('tests/handed-out', handedOut),
    ...under('tests/suite', sensorsAlone(level)),
    ...(conflict && under('tests/pack', conflictPack())),
  };
}
