import { join } from 'node:path';
import { messageOf } from '../json';
import type { RunResult } from '../run-result';
import { coverageOf } from './coverage';
import { ctrfReport } from './ctrf';
import { writeEvidence } from './evidence';
import { FORMAT_VERSION, replaceFile, toJson } from './files';
import { junitReport } from './junit';
import { type Origin, reportPage } from './page/report-page';

/** Writes every report into `dir`, which is created if need be. Other files in it are left alone. */
export async function writeReports(result: RunResult, dir: string, origin?: Origin): Promise<void> {
  const files = {
    'result.json': toJson({ formatVersion: FORMAT_VERSION, ...result }),
    'ctrf.json': toJson(ctrfReport(result)),
    'junit.xml': junitReport(result),
    'coverage.json': toJson({ formatVersion: FORMAT_VERSION, ...coverageOf(result) }),
    'report.html': reportPage(result, origin),
  };
  try {
    await writeEvidence(result, dir);
    for (const [name, content] of Object.entries(files)) await replaceFile(join(dir, name), content);
  } catch (error) {
    const message = `Cannot write the reports to ${dir} (${messageOf(error)}). Choose another folder with --out.`;
    throw new Error(message, { cause: error });
  }
}
