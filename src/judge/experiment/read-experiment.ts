import { basename, resolve } from 'node:path';
import { kindOf } from '../../support/files';
import type { Experiment } from './experiment';
import { readRuns } from './read-runs';
import { EXPERIMENT, type ExperimentFile } from './schema';
import { Source, tidy } from './source';

/** A job's folder stands for a file that names only that job. */
function harborSource(job: string): Source<ExperimentFile> {
  const report = (_: unknown, message: string): never => {
    throw new Error(message);
  };
  return new Source<ExperimentFile>({ runs: [{ harbor: '.' }] }, resolve(job), {
    report,
    lineOf: () => 1,
    throwIfMistaken: () => undefined,
  });
}

/** Reads the file and all that it names. Throws one error that lists every mistake with its line. */
export function readExperiment(file: string): Experiment {
  const source =
    kindOf(file) === 'folder' ? harborSource(file) : Source.read<ExperimentFile>(file, EXPERIMENT);
  const { title = basename(resolve(file)), note, baseline, k = 3, groups } = source.value;
  if (groups && !source.value.runs) {
    throw new Error(`${file}:1: It has "groups" and no "runs". To run their agents, use: product-bff run`);
  }
  const runs = readRuns(source);
  if (!source.value.runs?.length)
    source.document.report(['runs'], 'Expected "runs", a list of at least one run.');
  const against = source.comparisons([...new Set(runs.map(({ group }) => group))]);
  source.document.throwIfMistaken();
  const privatePaths = [...source.privatePaths, ...runs.map(({ launch }) => launch.dir)];
  return { title, note, baseline: baseline && tidy(baseline), against, k, runs, privatePaths };
}
