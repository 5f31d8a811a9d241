import { statSync } from 'node:fs';
import { relative } from 'node:path';
import { globSync } from 'tinyglobby';
import { decodeText, readBytes } from '../../support/files';
import { messageOf } from '../../support/values';
import { CannotTell } from '../report';
import { parseCtrf } from './ctrf';
import { JUNIT_START, parseJUnit } from './junit';
import type { TestCase } from './test-case';

const MAX_RESULT_MIB = 64;

/** The files that match, each with a stamp that changes whenever it is written. */
export function stampFiles(checkout: string, globs: string[]): Map<string, string> {
  const ignore = ['**/node_modules/**', '**/.git/**'];
  const paths = globSync(globs, { cwd: checkout, absolute: true, dot: true, ignore }).sort();
  return new Map(
    paths.map((path) => {
      const { ctimeNs, mtimeNs, size } = statSync(path, { bigint: true });
      return [path, [ctimeNs, mtimeNs, size].join()];
    }),
  );
}

/** Undefined for a file of another kind: a folder of reports holds logs and pages too. */
export function readResultFile(path: string, checkout: string): TestCase[] | undefined {
  const namedAsReport = /\.(xml|json)$/i.test(path);
  try {
    const text = decodeText(readBytes(path, MAX_RESULT_MIB)).trimStart();
    if (text.startsWith('<') || (/\.xml$/i.test(path) && JUNIT_START.test(text))) return parseJUnit(text);
    if (text.startsWith('{')) return parseCtrf(text);
    // One report that is empty or garbled beside good ones would hide its tests.
    if (text.startsWith('[')) return undefined;
    throw new Error(text === '' ? 'it is empty' : 'it starts with neither < nor {');
  } catch (error) {
    if (!namedAsReport) return undefined;
    const shown = relative(checkout, path);
    throw new CannotTell(`The results in ${shown} cannot be read as JUnit XML or CTRF: ${messageOf(error)}`);
  }
}
