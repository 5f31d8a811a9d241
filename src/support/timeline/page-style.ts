/** What all our pages share. `good`, `bad`, `warn` and `quiet` set `--tone` and `--tint` for what is inside. */
export const PAGE_STYLE = `
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --well: #f1f3f6; --line: #d9dde4; --text: #1b2029; --muted: #596272;
  --accent: #1f57c9; --record: #7039bd;
  --good: #146c39; --good-tint: #e2f4e8; --bad: #b3231f; --bad-tint: #fdeae8;
  --warn: #835400; --warn-tint: #fdf1d3;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, 'DejaVu Sans Mono', monospace;
  --tone: var(--muted); --tint: var(--well);
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0f1218; --card: #171b23; --well: #20252f; --line: #333a48; --text: #e5e8ee; --muted: #9ca6b7;
    --accent: #86b1ff; --record: #c5a3ff;
    --good: #66d391; --good-tint: #142e20; --bad: #ff9089; --bad-tint: #3a1c1d;
    --warn: #edc25e; --warn-tint: #342a11;
  }
}
.good { --tone: var(--good); --tint: var(--good-tint); }
.bad { --tone: var(--bad); --tint: var(--bad-tint); }
.warn { --tone: var(--warn); --tint: var(--warn-tint); }
.quiet { --tone: var(--muted); --tint: var(--well); }
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0; background: var(--page); color: var(--text); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
main { max-width: 66rem; margin: 0 auto; padding: 1.5rem clamp(.6rem, 3vw, 1.5rem) 4rem; }
h1, h2, h3 { margin: 0; line-height: 1.25; }
h1 { font-size: clamp(1.4rem, 4vw, 1.9rem); }
h2 { margin: 2.25rem 0 .75rem; font-size: 1.25rem; }
h3 { font-size: 1.05rem; }
p { margin: .5rem 0; }
a { color: var(--accent); text-underline-offset: .15em; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 1px; }
summary { cursor: pointer; }
summary:focus-visible { outline-offset: -2px; }
code, pre { font: .8125rem/1.5 var(--mono); }
pre { margin: .4rem 0; padding: .55rem .75rem; border-radius: 6px; background: var(--well); white-space: pre-wrap; }
button, input, select, textarea { font: inherit; color: inherit; }
button, select, textarea, input:not([type=radio], [type=checkbox]) {
  padding: .4rem .7rem; border: 1px solid var(--line); border-radius: 6px; background: var(--card);
}
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .45rem .6rem; border-top: 1px solid var(--line); text-align: left; vertical-align: top; }
thead th { border-top: 0; color: var(--muted); font-size: .8125rem; }
.card { margin: .75rem 0; padding: clamp(.7rem, 2.5vw, 1.25rem); border: 1px solid var(--line); border-radius: 10px; background: var(--card); }
.scroll { position: relative; overflow-x: auto; overflow-wrap: normal; }
.muted { color: var(--muted); }
.badge { display: inline-block; padding: .05rem .55rem; border-radius: 1rem; background: var(--tint); color: var(--tone); font-size: .78rem; font-weight: 600; white-space: nowrap; }
.unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); white-space: nowrap; }
`;
