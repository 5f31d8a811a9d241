import { LANES } from './timeline';

// A row is a time column and two columns a lane, so that an arrow can begin and end in a lane's middle.
const PLACES = LANES.map(
  (_, lane) =>
    `.timeline .l${lane} { --left: ${2 * lane + 3}; } .timeline .r${lane} { --right: ${2 * lane + 3}; }`,
).join('\n');

/** Goes with `timelineHtml`, on top of `PAGE_STYLE`. */
export const TIMELINE_STYLE = `
.timeline { --time: 4rem; container-type: inline-size; margin: .75rem 0; font-size: .8125rem; }
.timeline .lanes { display: grid; grid-template-columns: repeat(4, minmax(0, 1fr)); margin-left: var(--time); }
.timeline .lanes b { justify-self: center; padding: .15rem .7rem; border: 1px solid var(--line); border-radius: 6px; background: var(--well); white-space: nowrap; }
.timeline ol {
  --lifeline: linear-gradient(90deg, transparent calc(50% - 1px), var(--line) 0 calc(50% + 1px), transparent 0);
  margin: 0; padding: .3rem 0 .5rem; list-style: none; position: relative; isolation: isolate;
}
.timeline ol::before { content: ''; position: absolute; z-index: -1; inset: 0 0 0 var(--time); background: var(--lifeline) 0 0 / 25% 100%; }
${PLACES}
.timeline .plain { --tone: var(--text); }
.timeline .record { --tone: var(--record); }
.timeline .row { position: relative; display: grid; grid-template-columns: var(--time) repeat(8, minmax(0, 1fr)); padding: .25rem 0 .45rem; border-radius: 6px; list-style: none; }
.timeline summary::-webkit-details-marker { display: none; }
.timeline summary:hover { background: color-mix(in srgb, var(--accent) 8%, transparent); }
.timeline time { grid-area: 1 / 1 / 3; align-self: end; margin-bottom: -.45rem; padding-right: .4rem; color: var(--muted); font-size: .75rem; text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
.timeline .say { grid-row: 1; grid-column: var(--left) / -1; justify-self: start; max-width: calc(100% - .7rem); margin: 0 0 .15rem .7rem; padding: 0 .2rem; border-radius: 4px; background: var(--card); font-family: var(--mono); }
.timeline .say b { color: var(--tone); font-weight: 600; }
.timeline .say small { color: var(--muted); font-size: .75rem; }
.timeline summary .say::before { content: '▸ ' / ''; color: var(--muted); }
.timeline [open] > summary .say::before { content: '▾ ' / ''; }
.timeline i { grid-row: 2; grid-column: var(--left) / var(--right); position: relative; margin: 0 2px; border-top: 2px solid var(--tone); color: var(--tone); }
.timeline :is(.is-response, .is-ack) i { border-top-style: dashed; }
.timeline i::after { content: ''; position: absolute; top: -6px; border: 5px solid transparent; }
.timeline .forth i::after { right: -1px; border-right: 0; border-left: 9px solid; }
.timeline .back i::after { left: -1px; border-left: 0; border-right: 9px solid; }
.timeline .is-fault i { border-top-style: dotted; }
.timeline .is-fault i::after { content: '×' / ''; top: -11px; border: 0; font: 700 20px/20px sans-serif; }
.timeline .self .row { padding-bottom: .25rem; }
.timeline .self i { display: none; }
.timeline .self time { align-self: center; margin: 0; }
.timeline .self .say { grid-column: calc(var(--left) - 1) / span 2; justify-self: center; max-width: 100%; margin: 0; padding: .1rem .5rem; border: 1px solid var(--line); background: var(--well); text-align: center; }
.timeline .self.is-fault .say { border-color: var(--tone); background: var(--tint); }
.timeline pre { margin-left: var(--time); border: 1px solid var(--line); }
.timeline .gap { margin: .5rem 0 .5rem var(--time); border-block: 1px dashed var(--line); background: var(--card); color: var(--muted); text-align: center; }
@container (max-width: 34rem) {
  .timeline > * { --time: 3.2rem; font-size: .72rem; }
  .timeline .lanes b { padding-inline: .2rem; font-size: .68rem; }
  .timeline time { font-size: .66rem; }
  .timeline .say small { display: none; }
  .timeline .self .say { grid-column: calc(var(--left) - 2) / span 4; }
  .timeline .self.l0 .say { grid-column: 2 / span 4; justify-self: start; }
  .timeline .self.l3 .say { grid-column: span 4 / -1; justify-self: end; }
  .timeline pre { margin-left: 0; font-size: .72rem; }
}
`;
