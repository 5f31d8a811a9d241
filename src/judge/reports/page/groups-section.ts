import { type Html, html } from '../../../support/html';
import type { GroupRow, Table } from '../../table/types';
import { columnsOf, comparison, footnoteOf, headline } from '../figures';
import { groupsTable, runAnchor, VERDICT_TONES } from './parts';

function groupCard(group: GroupRow, table: Table): Html {
  const marks = table.runs
    .filter((run) => run.group === group.group)
    .map(({ id, verdict }) => {
      const label = `${id}: ${verdict}`;
      return html`<a
        class="${VERDICT_TONES[verdict]}"
        href="#${runAnchor(id)}"
        title="${label}"
        aria-label="${label}"
      ></a>`;
    });
  const against = comparison(group, table);
  return html`<section class="card">
    <h3>${group.group} ${group.group === table.baseline && html`<span class="badge">baseline</span>`}</h3>
    <p class="marks">${marks}</p>
    <p>${headline(group)}.</p>
    ${against && html`<p class="muted">${against}</p>`}
  </section>`;
}

export function groupsSection(table: Table): Html {
  const columns = columnsOf(table);
  const rows = table.groups.map((group) => {
    const isCompared = group.toBaseline !== null && group.group !== table.baseline;
    const cells = columns.map(
      ({ value, ratio }) =>
        html`<td>${value(group)} ${isCompared && ratio && html`<small>${ratio(group)}</small>`}</td>`,
    );
    return html`<tr>
      <th scope="row">${group.group}</th>
      ${cells}
    </tr>`;
  });
  const headings = ['Group', ...columns.map(({ heading }) => heading)];
  const hasRatios = table.baseline !== null && table.groups.length > 1;
  return html`<h2 id="groups">Groups</h2>
    <div class="cards">${table.groups.map((group) => groupCard(group, table))}</div>
    ${groupsTable('Groups', headings, rows)}
    <p class="muted small">
      ${hasRatios && 'Under each figure is its ratio to the baseline.'} ${footnoteOf(table)}
    </p>`;
}
