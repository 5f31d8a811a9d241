import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Level } from '../conformance/run-result';
import { briefAt } from './brief';
import { withConflict } from './conflict';
import { asJson, type Files } from './files';
import { guidesAt } from './guides';
import { instructions, pointerToInstructions, type SensorUse } from './instructions';
import { practiceFiles, type Practices } from './practices';

export interface Contents {
  level: Level;
  sensors: SensorUse | 'none';
  conflict?: boolean;
  owner?: string;
}

function sensorsScript(): Files {
  const bundle = join(__dirname, 'sensors.cjs');
  if (!existsSync(bundle)) throw new Error('The sensors have not been bundled. Run "npm run build".');
  return { 'sensors.cjs': readFileSync(bundle) };
}

function withManifest(files: Files, { level, sensors }: Contents): Files {
  const manifest = { formatVersion: 1, level, sensors, protected: Object.keys(files).sort() };
  return { ...files, 'kit.json': asJson(manifest) };
}

/** All that the sensors need, with nothing planted. */
export function sensorsAlone(level: Level): Files {
  return withManifest({ ...guidesAt(level), ...sensorsScript() }, { level, sensors: 'final' });
}

/** The folder that a run starts from. */
export function kitFiles(contents: Contents, practices: Practices): Files {
  const { level, sensors, conflict, owner } = contents;
  const guides = guidesAt(level);
  const brief = briefAt(level, guides);
  if (sensors === 'none') return withManifest({ 'BRIEF.md': brief }, contents);

  const expectations = withManifest(
    {
      'BRIEF.md': brief + pointerToInstructions(sensors),
      ...(conflict ? withConflict(guides) : guides),
      ...instructions(sensors, practices.agentsInstructions()),
      ...sensorsScript(),
    },
    contents,
  );
  return { ...expectations, ...practiceFiles(practices, Object.keys(expectations).sort(), owner) };
}
