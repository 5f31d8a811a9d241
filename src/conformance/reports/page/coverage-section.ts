import { type Content, type Html, html } from '../../../support/html';
import type { Coverage, OperationCoverage, RuleCoverage } from '../coverage';
import { ruleAnchor } from '../names';
import { ruleText } from './parts';

const STATE_TONES = { held: 'good', broken: 'bad', unproven: 'warn', unchecked: 'quiet' } as const;

function cell(entry: OperationCoverage['statuses'][number] | undefined): Html {
  if (!entry) return html`<td></td>`;
  if (!entry.declared) return html`<td><span class="badge bad">${entry.seen} undeclared</span></td>`;
  return html`<td><span class="badge ${entry.seen > 0 ? 'good' : 'warn'}">${entry.seen}</span></td>`;
}

export function statusesSection({ operations, summary }: Coverage): Content {
  if (operations.length === 0) return false;
  const all = operations.flatMap(({ statuses }) => statuses.map(({ status }) => status));
  const columns = [...new Set(all)].sort((a, b) => a - b);
  const rows = operations.map(
    ({ operation, statuses }) =>
      html`<tr>
        <th scope="row"><code>${operation}</code></th>
        ${columns.map((column) => cell(statuses.find(({ status }) => status === column)))}
      </tr>`,
  );
  return html`<section id="coverage">
    <h2>Answers by operation and status</h2>
    <p class="muted">
      ${summary.statusesSeen} of ${summary.statusesDeclared} declared statuses were seen. A cell counts
      answers; an empty one is neither declared nor seen.
    </p>
    <div class="card scroll" tabindex="0" role="region" aria-label="Answers by operation and status">
      <table>
        <thead>
          <tr>
            <th scope="col">Operation</th>
            ${columns.map((status) => html`<th scope="col">${status}</th>`)}
          </tr>
        </thead>
        <tbody>
          ${rows}
        </tbody>
      </table>
    </div>
  </section>`;
}

function ruleRow({ id, text, state, checks }: RuleCoverage): Html {
  const total = Object.values(checks).reduce((sum, count) => sum + count, 0);
  return html`<li id="${ruleAnchor(id)}">
    <span><span class="badge ${STATE_TONES[state]}">${state}</span></span>
    <b class="rule-id">${id}</b>
    <div class="text">${ruleText(text)}</div>
    ${total > 0 && html`<a href="#checks" data-rule="${id}">${checks.passed}/${total} passed</a>`}
  </li>`;
}

export function rulesSection({ rules, summary }: Coverage): Content {
  if (rules.length === 0) return false;
  return html`<section id="rules">
    <h2>Rules</h2>
    <p class="muted">
      ${summary.rulesHeld} of ${summary.rules} held. A rule holds when each of its checks passes. An unproven
      rule has a check that did not run, or that failed on another rule.
    </p>
    <ul class="card list">
      ${rules.map(ruleRow)}
    </ul>
  </section>`;
}
