import { type Html, html } from '../html';
import { captionOf, LANE_NAMES, rowsOf, toneOf } from './rows';
import { clip, duration, oneLine } from '../text';
import { LANES, type TimelineEvent } from './timeline';

export interface HtmlTimelineOptions {
  maxRows?: number;
  /** For one event's headers and body together. */
  maxDetailChars?: number;
}

function detailOf({ headers = [], body = '' }: TimelineEvent, maxChars: number): string {
  const head = headers.map(({ name, value }) => oneLine(`${name}: ${value}`, maxChars)).join('\n');
  const shownHead = clip(head, Math.max(maxChars / 2, maxChars - body.length));
  return [shownHead, clip(body, maxChars - shownHead.length)].filter(Boolean).join('\n\n');
}

function eventHtml(event: TimelineEvent, maxDetailChars: number): Html {
  const from = LANES.indexOf(event.from);
  const to = LANES.indexOf(event.to);
  const direction = ['back', 'self', 'forth'][Math.sign(to - from) + 1];
  const place = `l${Math.min(from, to)} r${Math.max(from, to)}`;
  const classes = `${place} ${direction ?? ''} is-${event.kind} ${toneOf(event)}`;
  const route = from === to ? LANE_NAMES[event.from] : `${LANE_NAMES[event.from]} to ${LANE_NAMES[event.to]}`;
  const preview = event.body && html`<small>${oneLine(event.body, 70)}</small>`;
  const caption = html`<b>${oneLine(captionOf(event), 200)}</b>`;
  const row = html`<time>${duration(event.atMs)}</time><span class="unseen">${route}:</span>
    <span class="say">${caption} ${preview}</span><i></i>`;
  const detail = detailOf(event, maxDetailChars);

  if (detail === '') return html`<li class="${classes}"><div class="row">${row}</div></li>`;
  return html`<li class="${classes}">
    <details>
      <summary class="row">${row}</summary>
      <pre>${detail}</pre>
    </details>
  </li>`;
}

/** One exchange as four lanes. It needs `TIMELINE_STYLE`, and no script. */
export function timelineHtml(
  events: readonly TimelineEvent[],
  { maxRows = 200, maxDetailChars = 4000 }: HtmlTimelineOptions = {},
): Html {
  const rows = rowsOf(events, maxRows).map((row) =>
    'omitted' in row ? html`<li class="gap">${row.omitted} more events</li>` : eventHtml(row, maxDetailChars),
  );
  return html`<div class="timeline">
    <div class="lanes" aria-hidden="true">${LANES.map((lane) => html`<b>${LANE_NAMES[lane]}</b>`)}</div>
    <ol>
      ${rows}
    </ol>
  </div>`;
}
