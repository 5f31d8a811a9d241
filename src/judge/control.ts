import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { DEFAULT_TIMEOUTS } from './experiment/experiment';
import { isRecord } from '../support/values';
import { kindOf } from '../support/files';
import { PACKAGE_ROOT } from '../kit/files';
import { shellWord } from '../support/escape';
import type { Judgement } from './judgement';
import { CONTROL_NAME } from './out-folder';
import { type JudgeContext, freshSeed } from './run-judge';

/** The control that vouched for the saved verdicts. */
export function savedControl({ out, standard }: JudgeContext): Judgement | undefined {
  const saved = out.load(CONTROL_NAME);
  if (!isRecord(saved) || saved.standard !== standard) return undefined;
  const control = saved.control as Judgement;
  const hasReport = kindOf(join(out.reportsOf(CONTROL_NAME), 'report.html')) === 'file';
  return hasReport && control.verdict === 'accepted' ? control : undefined;
}

/** Our own service, judged like any run. If it fails, the machine, a pack or the suite is at fault. */
export async function runControl({ out, runner, standard }: JudgeContext): Promise<Judgement> {
  const cmd = `exec ${shellWord(process.execPath)} ${shellWord(join(PACKAGE_ROOT, 'bin/product-bff.js'))} serve`;
  // An empty folder has no .env to steer it.
  const launch = { dir: runner.emptyFolder(), cmd, env: {}, share: [], ...DEFAULT_TIMEOUTS };
  rmSync(out.reportsOf(CONTROL_NAME), { recursive: true, force: true });
  const control = await runner.check({ name: CONTROL_NAME, launch }, freshSeed());
  out.save(CONTROL_NAME, { standard, control });
  return control;
}
