import type { RuleCoverage } from '../../../conformance/reports/coverage';
import { ruleAnchor } from '../../../conformance/reports/names';
import { type Content, type Html, html } from '../../../support/html';
import type { RunRow, Table } from '../../table/types';
import { badge, runLink, scrolling } from './parts';

const MARKS: Record<RuleCoverage['state'], { sign: string; tone: string; meaning: string }> = {
  held: { sign: '✓', tone: 'good', meaning: 'held' },
  broken: { sign: '✕', tone: 'bad', meaning: 'broken' },
  unproven: { sign: '?', tone: 'warn', meaning: 'not shown to hold' },
  unchecked: { sign: '–', tone: 'quiet', meaning: 'not checked' },
};

function cell({ id, report, rules }: RunRow, rule: string): Html {
  const { sign, tone, meaning } = MARKS[rules[rule] ?? 'unchecked'];
  const label = `${id}, ${rule}: ${meaning}`;
  // Only a broken rule is a stop for the keyboard: a row has dozens of cells.
  const skipped = rules[rule] !== 'broken' && html`tabindex="-1"`;
  return html`<td class="${tone}">
    <a href="${report}#${ruleAnchor(rule)}" title="${label}" aria-label="${label}" ${skipped}>${sign}</a>
  </td>`;
}

function row(run: RunRow, rules: string[]): Html {
  const reachedChecks = run.report !== null && run.verdict !== 'did-not-start';
  const cells = reachedChecks
    ? rules.map((rule) => cell(run, rule))
    : html`<td class="none" colspan="${rules.length}">${badge(run.verdict)}</td>`;
  return html`<tr>
    <th scope="row">${runLink(run.id)}</th>
    ${cells}
  </tr>`;
}

export function matrixSection({ runs, groups }: Table): Content {
  const rules = [...new Set(runs.flatMap((run) => Object.keys(run.rules)))];
  if (rules.length === 0) return false;
  const bodies = groups.map(
    ({ group }) =>
      html`<tbody>
        <tr>
          <th class="group" scope="rowgroup" colspan="${rules.length + 1}"><span>${group}</span></th>
        </tr>
        ${runs.filter((run) => run.group === group).map((run) => row(run, rules))}
      </tbody>`,
  );
  const headings = rules.map((rule) => html`<th scope="col"><span>${rule}</span></th>`);
  const key = Object.values(MARKS).map(
    ({ sign, tone, meaning }) => html`<span class="badge ${tone}">${sign} ${meaning}</span> `,
  );
  return html`<h2 id="matrix">Runs by rule</h2>
    <p class="muted small">${key} Each cell leads to its evidence.</p>
    ${scrolling(
      'Runs by rule',
      html`<table class="matrix">
        <thead>
          <tr>
            <td></td>
            ${headings}
          </tr>
        </thead>
        ${bodies}
      </table>`,
    )}`;
}
