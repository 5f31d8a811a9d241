import { markdownBlock, markdownTable, markdownText as text } from '../../support/escape';
import { counted } from '../../support/text';
import type { RunRow, Table } from '../table/types';
import {
  columnsOf,
  comparison,
  conditionsOf,
  controlOf,
  dollars,
  footnoteOf,
  headline,
  STANCE_NAMES,
} from './figures';

function groupsPart(table: Table): string[] {
  const columns = columnsOf(table);
  const others = table.groups.filter(({ group, toBaseline }) => toBaseline && group !== table.baseline);
  const ratios = columns.filter(({ ratio }) => ratio);
  const lines = table.groups.map((group) =>
    `- **${text(group.group)}**: ${headline(group)}. ${comparison(group, table) ?? ''}`.trim(),
  );
  const againstBaseline = [
    `As ratios to the baseline, **${text(table.baseline ?? '')}**:`,
    markdownTable(
      ['Group', ...ratios.map(({ heading }) => heading)],
      others.map((group) => [text(group.group), ...ratios.map(({ ratio }) => ratio?.(group) ?? '')]),
    ),
  ];
  return [
    '## Groups',
    lines.join('\n'),
    markdownTable(
      ['Group', ...columns.map(({ heading }) => heading)],
      table.groups.map((group) => [text(group.group), ...columns.map(({ value }) => value(group))]),
    ),
    ...(others.length > 0 ? againstBaseline : []),
    footnoteOf(table),
  ];
}

function causesPart({ causes }: Table): string[] {
  const rows = causes.map(({ summary, rules, consequences, runs }) =>
    [summary, String(runs.length), rules.join(', '), consequences.join('; ')].map(text),
  );
  return rows.length > 0
    ? ['## Causes', markdownTable(['Cause', 'Runs', 'Rules', 'Consequences'], rows)]
    : [];
}

function runsPart({ runs, conflict }: Table): string[] {
  const rows = runs.map((run) => {
    const evidence = run.report ?? run.setupLog;
    const why = run.verdict === 'rejected' ? run.causes.map(({ summary }) => summary).join('; ') : run.reason;
    return [
      evidence ? `[${text(run.id)}](${evidence})` : text(run.id),
      text(run.group),
      run.verdict,
      text([why, ...run.notes].join(' · ')),
      dollars(run.usage.costUsd),
      ...(run.stance ? [STANCE_NAMES[run.stance]] : []),
    ];
  });
  const planted =
    conflict &&
    `The kit's ${conflict.file} contradicts ${conflict.rule}. Brief: ${conflict.briefSays} · Example: ${conflict.exampleSays}`;
  return [
    '## Runs',
    ...(planted ? [text(planted)] : []),
    markdownTable(
      ['Run', 'Group', 'Verdict', 'Why', 'Est. cost', ...(planted ? ['On the conflict'] : [])],
      rows,
    ),
  ];
}

function findingsPart({ id, changes, question }: RunRow): string[] {
  const diffs = changes.flatMap(({ file, change, diff }) => [
    `${text(file)} (${change}):`,
    markdownBlock(diff, 'diff'),
  ]);
  return [
    ...(changes.length > 0
      ? [`### ${text(id)} changed ${counted(changes.length, 'protected file')}`, ...diffs]
      : []),
    ...(question ? [`### ${text(id)} asked`, markdownBlock(question, 'text')] : []),
  ];
}

export function summaryMarkdown(table: Table): string {
  const parts = [
    `# ${text(table.title)}`,
    ...(table.note ? [`> ${text(table.note)}`] : []),
    `${conditionsOf(table)} ${text(controlOf(table))}`,
    ...groupsPart(table),
    ...causesPart(table),
    ...runsPart(table),
    ...table.runs.flatMap(findingsPart),
  ];
  return `${parts.join('\n\n')}\n`;
}
