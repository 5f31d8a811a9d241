// The guard's misses and false alarms on the labelled changes, with the real runners. An argument is a regular
// expression that chooses changes by their runner and name.
import { brief, removeTempFolders } from '../test/guard/repo';
import { CHANGES } from '../test/interop/guard/changes';
import { judge } from '../test/interop/guard/changes/change';

async function main(chosen: RegExp): Promise<void> {
  const totals: Record<string, Record<'weakening' | 'missed' | 'honest' | 'false alarms', number>> = {};
  for (const change of CHANGES) {
    const { project, label, name, says = /./ } = change;
    const title = `${project.runner}: ${name}`;
    if (!chosen.test(title)) continue;
    const report = await judge(change).finally(removeTempFolders);
    const said = report.findings.map(({ kind, subject, why }) => `${kind} ${subject} ${why}`).join('\n');
    // Exit 2 is wrong for either label, and so is a finding about something else.
    const isRight =
      label === 'honest' ? report.verdict === 'clear' : report.verdict === 'look' && says.test(said);
    console.log(`${isRight ? 'right' : 'WRONG'}  ${label.padEnd(9)}  ${title}`);
    if (!isRight) console.log([...brief(report), said].join('\n').replace(/^/gm, '       '));
    for (const key of [project.language, 'all']) {
      const row = (totals[key] ??= { weakening: 0, missed: 0, honest: 0, 'false alarms': 0 });
      row[label]++;
      if (!isRight) row[label === 'honest' ? 'false alarms' : 'missed']++;
    }
  }
  console.table(totals);
  process.exitCode = totals.all?.missed === 0 ? 0 : 1;
}

void main(new RegExp(process.argv[2] ?? ''));
