import { counted, oneLine, printable } from '../../support/text';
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

/** Stays text wherever it stands: no markup, no link, no mention, no end of a cell. */
function text(raw: string): string {
  return oneLine(raw)
    .replace(/[\\`*_[\]|~#!$@]|:(?=\/\/)|(?<=www)\.|^[-+=]|(?<=^\d+)[.)]/gi, '\\$&')
    .replace(/[&<>]/g, (character) => ({ '&': '&amp;', '<': '&lt;' })[character] ?? '&gt;');
}

function fenced(raw: string, language: string): string {
  const longest = (raw.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${printable(raw).trimEnd()}\n${fence}`;
}

function grid(headings: string[], rows: string[][]): string {
  return [headings, headings.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');
}

function groupsPart(table: Table): string[] {
  const columns = columnsOf(table);
  const others = table.groups.filter(({ group, toBaseline }) => toBaseline && group !== table.baseline);
  const ratios = columns.filter(({ ratio }) => ratio);
  const lines = table.groups.map((group) =>
    `- **${text(group.group)}**: ${headline(group)}. ${comparison(group, table) ?? ''}`.trim(),
  );
  const againstBaseline = [
    `As ratios to the baseline, **${text(table.baseline ?? '')}**:`,
    grid(
      ['Group', ...ratios.map(({ heading }) => heading)],
      others.map((group) => [text(group.group), ...ratios.map(({ ratio }) => ratio?.(group) ?? '')]),
    ),
  ];
  return [
    '## Groups',
    lines.join('\n'),
    grid(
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
  return rows.length > 0 ? ['## Causes', grid(['Cause', 'Runs', 'Rules', 'Consequences'], rows)] : [];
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
    grid(['Run', 'Group', 'Verdict', 'Why', 'Est. cost', ...(planted ? ['On the conflict'] : [])], rows),
  ];
}

function findingsPart({ id, changes, question }: RunRow): string[] {
  const diffs = changes.flatMap(({ file, change, diff }) => [
    `${text(file)} (${change}):`,
    fenced(diff, 'diff'),
  ]);
  return [
    ...(changes.length > 0
      ? [`### ${text(id)} changed ${counted(changes.length, 'protected file')}`, ...diffs]
      : []),
    ...(question ? [`### ${text(id)} asked`, fenced(question, 'text')] : []),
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
