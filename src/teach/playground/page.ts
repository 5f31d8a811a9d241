import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Html, html } from '../../support/html';
import { renderPage } from '../../support/timeline/page';
import { timelineHtml } from '../../support/timeline/timeline-html';
import { TIMELINE_STYLE } from '../../support/timeline/timeline-style';
import { type Behaviour, KAFKA, OPERATIONS, ORDER_API, RETRIES, STORIES } from './choices';
import { MAX_TEXT_CHARS } from './read-choice';

const asset = (file: string): string => readFileSync(join(__dirname, file), 'utf8').replaceAll('\r\n', '\n');

function menu(name: string, label: string, behaviours: Record<string, Behaviour>): Html {
  return html`<label for="${name}">${label}</label>
    <select id="${name}" name="${name}">
      ${Object.entries(behaviours).map(([value, { label }]) => html`<option value="${value}">${label}</option>`)}
    </select>`;
}

const stories = STORIES.map(
  ({ status, title, choice }, index) =>
    html`<button
      type="button"
      class="${index === 0 ? 'primary' : status >= 500 ? 'bad' : status >= 400 ? 'warn' : 'good'}"
      data-choice="${JSON.stringify(choice)}"
    >
      <b>${status}</b> ${title}
    </button>`,
);

const operations = Object.entries(OPERATIONS).map(
  ([value, { label, takes, example }]) =>
    html`<option value="${value}" data-takes="${takes}" data-example="${example}">${label}</option>`,
);

export function playgroundPage(docsUrl: string): string {
  const body = html`<main>
    <header>
      <h1>Product BFF playground</h1>
      <a href="${docsUrl}">API docs</a>
      <p class="muted">Break a dependency, send a request, and see what the real service makes of it.</p>
    </header>
    <div class="stories" role="group" aria-label="Stories">${stories}</div>
    <div class="bench">
      <form class="card" aria-labelledby="own" autocomplete="off">
        <h2 id="own">Or make your own</h2>
        <label for="operation">The client sends</label>
        <select id="operation" name="operation">
          ${operations}
        </select>
        <label for="text" id="takes">Body</label>
        <textarea id="text" name="text" rows="2" maxlength="${MAX_TEXT_CHARS}" spellcheck="false"></textarea>
        ${menu('orderApi', 'The Order API', ORDER_API)}
        ${menu('retries', "On a monitor's retries, it", RETRIES)} ${menu('kafka', 'Kafka', KAFKA)}
        <button class="primary">Send</button>
      </form>
      <section class="card" id="run" aria-label="What happens">
        <p id="status" role="status">Pick a story above, and these lanes fill in as it happens.</p>
        <div id="lanes">${timelineHtml([])}</div>
      </section>
      <div id="lessons" aria-live="polite"></div>
    </div>
  </main>`;
  return renderPage({
    title: 'Product BFF playground',
    body,
    styles: [TIMELINE_STYLE, asset('playground.css')],
    script: asset('playground.browser.js'),
    live: true,
  });
}
