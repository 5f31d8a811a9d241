export const REPORT_STYLE = `
[id] { scroll-margin-top: 3.5rem; }
.verdict { margin-top: 0; border-top: 4px solid var(--tone); }
.verdict > :first-child { margin: 0 0 .15rem; font-size: .8125rem; }
.verdict h1 { color: var(--tone); }
.tally { margin-top: .2rem; font-size: 1.1rem; }
.verdict svg { display: block; width: 100%; height: .5rem; margin: .9rem 0; border-radius: 4px; }
.verdict rect { fill: var(--tone); }
.facts { display: flex; flex-wrap: wrap; gap: .5rem 2rem; margin: .5rem 0 0; }
.facts + * { margin-top: .9rem; }
dt { color: var(--muted); font-size: .75rem; font-weight: 600; }
dd { margin: 0; }
nav { position: sticky; top: 0; z-index: 2; display: flex; gap: clamp(.6rem, 4vw, 1.4rem); overflow-x: auto; white-space: nowrap; padding: .6rem .25rem; border-bottom: 1px solid var(--line); background: var(--page); }
nav a { font-weight: 600; text-decoration: none; }
.links { display: flex; flex-wrap: wrap; gap: .2rem 1rem; margin-bottom: 0; font-size: .8125rem; }
footer { margin-top: 2rem; }
.rule-id { display: inline-block; font: 600 .8125rem/1.75 var(--mono); }
.rule { margin: .5rem 0; padding-left: .75rem; border-left: 3px solid var(--line); color: var(--muted); }
.rule > p:first-of-type { display: inline; }
:is(.rule, .text) p { margin: 0; }
:is(.rule, .text) table { font-size: .8125rem; }
.card > ul { margin: .5rem 0 0; padding-left: 1.2rem; }

:is(.cause, .area, .check) > summary { display: flex; align-items: baseline; gap: .5rem; list-style: none; }
:is(.cause, .area, .check) > summary::-webkit-details-marker { display: none; }
:is(.cause, .area, .check) > summary::before { content: '▸' / ''; flex: none; width: .7rem; color: var(--muted); }
:is(.cause, .area, .check)[open] > summary::before { content: '▾' / ''; }
:is(.cause, .area) h3 { flex: 1; }
.cause[open] > summary { margin-bottom: .8rem; }
.cause:target { border-color: var(--accent); }
.compare { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(16rem, 100%), 1fr)); gap: .5rem; margin: .6rem 0; }
.compare div { padding: .45rem .75rem; border-radius: 6px; background: var(--tint); }
.compare dt { color: var(--tone); }
.compare dd { font: .8125rem/1.5 var(--mono); white-space: pre-wrap; }
.rerun { display: flex; align-items: center; gap: .5rem; margin: .6rem 0; padding: .35rem .35rem .35rem .75rem; border-radius: 6px; background: var(--well); }
.rerun code { flex: 1; white-space: pre-wrap; }
.rerun button { flex: none; padding: .2rem .6rem; font-size: .8125rem; cursor: pointer; }
.more { margin: .35rem 0; font-size: .875rem; }
.more ul { margin: .3rem 0; }

#filters, #filters div { display: flex; flex-wrap: wrap; align-items: center; gap: .5rem; }
#filters [type=search] { flex: 1 1 14rem; min-width: 0; }
#filters label { padding: .35rem .7rem .35rem .5rem; border: 1px solid var(--line); border-radius: 6px; background: var(--card); cursor: pointer; }
#filters label:has(:checked) { border-color: var(--accent); }
#filters [type=radio] { margin: 0 .4rem 0 0; accent-color: var(--accent); }
#filters output:empty { position: absolute; }
#no-match { padding: .5rem 1rem; }
.list { padding: 0; overflow: clip; list-style: none; }
.area, .check, #rules li { border-top: 1px solid var(--line); }
.list > :first-child { margin-top: -1px; }
.area > summary { flex-wrap: wrap; padding: .6rem .8rem; }
.area h3 { min-width: 5rem; font-size: .95rem; }
.check > summary { padding: .45rem .8rem .45rem 1.4rem; }
:is(.area, .check) > summary:hover, .check[open] > summary { background: var(--well); }
.check > summary .badge { flex: none; min-width: 5.6rem; text-align: center; }
.check .name { flex: 1; }
.check .name code { display: block; color: var(--muted); font-size: .75rem; }
.check > summary time { color: var(--muted); font-size: .75rem; white-space: nowrap; }
.check > div { padding: .3rem clamp(.6rem, 2.5vw, 1.4rem) .9rem; }
.check:target, #rules li:target { box-shadow: inset 3px 0 var(--accent); }

#coverage .card { padding: .3rem .6rem; }
#coverage :is(td, th + th) { text-align: center; }
#coverage tbody th { white-space: nowrap; }
#rules li { display: grid; grid-template-columns: 5.8rem 6rem minmax(0, 1fr) 7.5rem; align-items: baseline; gap: .2rem .6rem; padding: .5rem .8rem; font-size: .875rem; }
#rules li a { font-size: .8125rem; text-align: right; }
@media (max-width: 40rem) {
  .check > summary { padding-left: .8rem; }
  .check > summary time { display: none; }
  .check > summary .badge { min-width: 0; }
  #rules li { grid-template-columns: 5.8rem minmax(0, 1fr) auto; }
  #rules .text { grid-area: 2 / 1 / 3 / -1; }
}
`;
