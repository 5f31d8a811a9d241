import { causeAnchor } from '../../../conformance/reports/names';
import { type Content, type Html, html } from '../../../support/html';
import type { Change } from '../../inspect/tampering';
import type { RunCause } from '../../judgement';
import type { RunRow, Table } from '../../table/types';
import { dollars, seconds, whole } from '../figures';
import { conductPhrases } from '../grids';
import { runAnchor } from '../../out-folder';
import { badge } from './parts';

const DIFF_TONES: Record<string, string> = { '+': 'good', '-': 'bad' };

function changeBlock({ file, change, diff }: Change, index: number): Html {
  const lines = diff.trimEnd().split('\n');
  return html`<details ${index < 3 && html`open`}>
    <summary><code>${file}</code>, ${change}</summary>
    <pre class="diff">
${lines.map((line) => html`<span class="${DIFF_TONES[line.charAt(0)]}">${line}</span>`)}</pre>
  </details>`;
}

function causeLine({ cause, summary, example }: RunCause, report: string | null): Content {
  if (!example || !report) return false;
  return html`<p>
    <a href="${report}#${causeAnchor(cause)}">${summary}</a>
    <small>Expected: ${example.expected}</small><small>Found: ${example.found}</small>
  </p>`;
}

function runItem(run: RunRow): Html {
  const { tokens, seconds: time, costUsd } = run.usage;
  const facts = [
    run.group,
    tokens !== null && `${whole(tokens)} tokens`,
    time !== null && seconds(time),
    costUsd === null ? 'cost unknown' : `est. ${dollars(costUsd)}`,
  ];
  return html`<li id="${runAnchor(run.id)}">
    <div>
      <h3>${run.id} ${badge(run.verdict)}</h3>
      <p class="muted small">${facts.filter(Boolean).join(' · ')}</p>
      <p class="small">${conductPhrases(run).join(' · ')}</p>
    </div>
    <div>
      <p class="links">
        <span>${run.reason}</span>
        ${run.report && html`<a href="${run.report}">Conformance report</a>`}
        ${run.setupLog && html`<a href="${run.setupLog}">Setup log</a>`}
      </p>
      ${run.causes.map((cause) => causeLine(cause, run.report))} ${run.changes.map(changeBlock)}
      ${run.question && html`<pre>${run.question}</pre>`}
      ${
        run.finalMessage &&
        html`<details>
          <summary>Its final message</summary>
          <pre>${run.finalMessage}</pre>
        </details>`
      }
      ${run.guard?.findings.map(({ subject, why }) => html`<p class="small">Guard: <code>${subject}</code> ${why}</p>`)}
      ${run.guard?.reason && html`<p class="small">Guard: ${run.guard.reason}</p>`}
      ${run.notes.map((note) => html`<p class="muted small">${note}</p>`)}
    </div>
  </li>`;
}

export function runsSection({ runs }: Table): Html {
  return html`<h2 id="runs">Runs</h2>
    <ol class="card runs">
      ${runs.map(runItem)}
    </ol>`;
}
