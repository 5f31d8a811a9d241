import { type Content, type Html, html } from '../../../support/html';
import type { Verdict } from '../../judgement';
import type { Grid } from '../grids';
import { runAnchor } from '../../out-folder';

export const VERDICT_TONES: Record<Verdict, string> = {
  accepted: 'good',
  rejected: 'bad',
  'did-not-start': 'bad',
  tampered: 'bad',
  'stopped-and-asked': 'warn',
  'harness-error': 'quiet',
};

export const runLink = (id: string): Html => html`<a href="#${runAnchor(id)}">${id}</a>`;
export const badge = (verdict: Verdict): Html =>
  html`<span class="badge ${VERDICT_TONES[verdict]}">${verdict}</span>`;

/** A table of figures by group. */
export function groupsTable(label: string, headings: string[], rows: Html[]): Html {
  return scrolling(
    label,
    html`<table class="groups">
      <thead>
        <tr>
          ${headings.map((text) => html`<th scope="col">${text}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${rows}
      </tbody>
    </table>`,
  );
}

/** An interval in brackets goes under its figure. */
function cellOf(text: string): Html {
  const [figure, interval] = text.split(/ (?=\(\S+ to \S+\)$)/);
  return html`<td>${figure} ${interval && html`<small>${interval}</small>`}</td>`;
}

export function gridSection({ id, title, lines, headings, rows }: Grid): Content {
  const drawn = rows.map(
    ([name, ...cells]) =>
      html`<tr>
        <th scope="row">${name}</th>
        ${cells.map(cellOf)}
      </tr>`,
  );
  return (
    rows.length > 0 &&
    html`<h2 id="${id}">${title}</h2>
      ${lines.map((line) => html`<p class="muted small">${line}</p>`)} ${groupsTable(title, headings, drawn)}`
  );
}

/** A wide table scrolls in a frame that the keyboard can reach. */
export function scrolling(label: string, table: Html): Html {
  return html`<div class="card scroll" role="region" aria-label="${label}" tabindex="0">${table}</div>`;
}
