import { basename, resolve } from 'node:path';
import { quoted, suggestion } from '../../support/schema';
import type { Experiment } from './experiment';
import { readKit } from './read-kit';
import { readRuns } from './read-runs';
import { EXPERIMENT, type ExperimentFile } from './schema';
import { Source } from './source';

/** Reads the file and all that it names. Throws one error that lists every mistake with its line. */
export function readExperiment(file: string): Experiment {
  const source = new Source<ExperimentFile>(file, EXPERIMENT);
  const { title = basename(file), note, level, k = 3, kit: kitDir } = source.value;
  const runs = readRuns(source);
  if (!source.value.runs?.length)
    source.document.report(['runs'], 'Expected "runs", a list of at least one run.');

  const kit =
    kitDir === undefined ? undefined : source.attempt(['kit'], () => readKit(source.locate(kitDir)));
  const baseline = source.value.baseline?.trim().normalize();
  const groups = [...new Set(runs.map(({ group }) => group))];
  if (baseline !== undefined && groups.length > 0 && !groups.includes(baseline)) {
    const message = `${quoted(baseline)} is not the group of any run. ${suggestion(baseline, groups)}`;
    source.document.report(['baseline'], `baseline: ${message}`);
  }
  source.document.throwIfMistaken();
  return { file: resolve(file), title, note, level: level ?? kit?.level ?? 'core', kit, baseline, k, runs };
}
