import type { Finding, GuardReport } from '../report';
import {
  blockLines,
  clip,
  headline,
  inert,
  logLines,
  notesOf,
  shownFindings,
  statusRows,
  totalsOf,
} from './wording';

/** A run of backticks that the text cannot close. */
function ticksAround(text: string, least: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(least, longest + 1));
}

/** In a code span nothing becomes markup, a link or a mention. */
function span(text: string): string {
  const ticks = ticksAround(text, 1);
  return `${ticks} ${inert(text)} ${ticks}`;
}

function block(lines: string[], language: string): string {
  const text = lines.join('\n');
  const fence = ticksAround(text, 3);
  return `${fence}${language}\n${text}\n${fence}`;
}

const table = (head: string, rows: string[][]): string =>
  [['Run', head], ['---', '---'], ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

const describe = (
  { subject, why, statuses, diff, quote }: Finding,
  index: number,
): (string | undefined)[] => [
  `### ${index + 1}. ${span(clip(subject))}`,
  why,
  statuses && table('Status', statusRows(statuses)),
  diff && block(blockLines(diff), 'diff'),
  quote && block(blockLines(quote), 'text'),
];

export function toMarkdown(report: GuardReport): string {
  const totals = report.runs.map((run) => [run.run, totalsOf(run)]);
  const notes = notesOf(report).map((note) => `- ${span(clip(note))}`);
  const paragraphs = [
    `## Guard: ${headline(report).toLowerCase()}`,
    report.reason && span(report.reason),
    report.log && block(logLines(report.log), 'text'),
    totals.length > 0 && table('Tests', totals),
    ...shownFindings(report).flatMap(describe),
    notes.length > 0 && `### Notes\n\n${notes.join('\n')}`,
  ];
  return `${paragraphs.filter(Boolean).join('\n\n')}\n`;
}
