import { type Content, html } from '../../../support/html';
import { counted } from '../../../support/text';
import type { Table } from '../../table/types';
import { runLink } from './parts';

export function causesSection({ causes, runs: all }: Table): Content {
  const judged = all.filter(({ verdict }) => verdict !== 'harness-error').length;
  const items = causes.map(
    ({ summary, rules, consequences, runs }) =>
      html`<li class="card">
        <h3>${summary} ${rules.map((rule) => html`<span class="badge">${rule}</span> `)}</h3>
        <p class="share">
          <svg viewBox="0 0 ${judged} 1" preserveAspectRatio="none" aria-hidden="true">
            <rect width="${runs.length}" height="1" />
          </svg>
          ${runs.length} of ${counted(judged, 'run')}
        </p>
        ${consequences.map((consequence) => html`<p>Consequence: ${consequence}</p>`)}
        <p class="links">${runs.map(runLink)}</p>
      </li>`,
  );
  return (
    items.length > 0 &&
    html`<h2 id="causes">Causes, by frequency</h2>
      <ol class="causes">
        ${items}
      </ol>`
  );
}
