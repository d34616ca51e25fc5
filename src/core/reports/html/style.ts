/** The report's whole style, and the base of the console's. */
export const STYLE = `
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --ink: #1a202b; --soft: #596374; --line: #dfe3ea;
  --good: #14703c; --good-bg: #dff3e6; --bad: #b42025; --bad-bg: #fde6e6; --warn: #7d5200; --warn-bg: #fcefc9;
  --info: #2357bd; --info-bg: #e2ebfd; --none-bg: #eef0f4; }
@media (prefers-color-scheme: dark) {
  :root { --page: #0f1319; --card: #181e27; --ink: #e5e9f0; --soft: #9ba6b6; --line: #2b3441;
    --good: #66d391; --good-bg: #143323; --bad: #ff9391; --bad-bg: #43191c; --warn: #f0c35b; --warn-bg: #3a2e10;
    --info: #8db5ff; --info-bg: #172a4d; --none-bg: #232b37; }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif;
  overflow-wrap: anywhere; --tone: var(--soft); --tint: var(--none-bg); }
main, footer { margin: 0 auto; padding: 12px 20px 32px; max-width: 1120px; }
h1 { margin: 6px 0; font-size: 24px; line-height: 1.3; }
h2 { margin: 28px 0 8px; font-size: 18px; }
h3 { margin: 0 0 6px; font-size: 15px; }
p, ul, ol, dl, dd, figure { margin: 0; }
ul { padding-left: 20px; }
a[href] { color: var(--info); }
h3 a[href] { color: inherit; }
code, pre { font: 13px/1.5 ui-monospace, monospace; }
pre { margin: 6px 0; padding: 8px 10px; border-radius: 6px; background: var(--none-bg); white-space: pre-wrap;
  unicode-bidi: plaintext; }
summary { cursor: pointer; }
:focus-visible { outline: 2px solid var(--info); outline-offset: 2px; }
small, dt, thead th, footer, .soft, .when { color: var(--soft); font-size: 13px; font-weight: 400; }
.PASS { --tone: var(--good); --tint: var(--good-bg); }
.FAIL, .BLOCK { --tone: var(--bad); --tint: var(--bad-bg); }
.WARN, .ADVISORY { --tone: var(--warn); --tint: var(--warn-bg); }
.BASELINE, .RUNNING { --tone: var(--info); --tint: var(--info-bg); }
.INCONCLUSIVE, .UNAVAILABLE, .MISSING { --tone: var(--soft); --tint: var(--none-bg); }
.card { margin-top: 12px; padding: 14px 20px; background: var(--card); border: 1px solid var(--line);
  border-radius: 10px; }
.headline { border-top: 5px solid var(--tone); }
.headline > :is(ul, details) { margin-top: 8px; }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(150px, 1fr)); column-gap: 12px; }
.tiles b { display: block; font-size: 24px; }
.badge { padding: 2px 8px; border-radius: 6px; background: var(--tint); color: var(--tone); font-size: 12px;
  font-weight: 700; white-space: nowrap; }
h1 .badge { font-size: 17px; vertical-align: 3px; margin-right: 4px; }
.mark { display: inline-block; width: 24px; margin: 1px; border-radius: 5px; background: var(--tint);
  color: var(--tone); font-size: 13px; font-weight: 700; line-height: 24px; text-align: center; }
.mark.FAIL, .mark.BLOCK { background: var(--tone); color: var(--card); }
.marks a { display: inline-block; text-decoration: none; }
.legend > span { display: inline-block; margin-right: 12px; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: 6px 14px 6px 0; text-align: left; font-size: 14px; }
thead th { white-space: nowrap; }
tbody th { font-weight: 400; }
tbody tr { border-top: 1px solid var(--line); }
.matrix tbody th { width: 46%; }
.matrix th small { display: block; }
.failures { padding: 0; list-style: none; }
.failures li { margin: 6px 0 16px; padding-left: 14px; border-left: 3px solid var(--tone); }
.failures h3 { margin: 0; }
.evidence li { margin-top: 4px; }
.run { padding: 8px 0; border-top: 1px solid var(--line); }
.run > :not(summary) { margin-top: 8px; }
.run :target { scroll-margin-top: 96px; }
.run:has(:target) summary { background: var(--info-bg); }
.command { display: block; width: fit-content; padding: 6px 10px; border-radius: 6px; background: var(--none-bg);
  white-space: pre-wrap; user-select: all; }
svg { display: block; width: 100%; overflow: visible; }
svg line { stroke: var(--line); }
svg .line { fill: none; stroke: var(--soft); stroke-width: 1.5; vector-effect: non-scaling-stroke; }
svg circle { fill: var(--tint); stroke: var(--tone); }
svg text { fill: var(--tone); font-size: 12px; text-anchor: middle; dominant-baseline: central; }
svg .caption text { fill: var(--soft); }
.trend { display: grid; grid-template-columns: 58px 1fr; padding-right: 42px; }
.sparkline circle { fill: var(--tone); }
@media (max-width: 700px) {
  main, footer { padding-inline: 10px; }
  .card:not(.trend) { padding-inline: 12px; }
  h1 { font-size: 20px; }
  thead, .wide { display: none; }
  tbody tr { display: flex; flex-wrap: wrap; align-items: center; padding: 6px 0; }
  tbody tr:first-child { border-top: 0; }
  tbody :is(th, td) { padding-block: 2px; }
  tbody th, .matrix tbody th { width: 100%; font-weight: 600; }
  td:empty { display: none; }
  td[data-label]::before { content: attr(data-label) " "; color: var(--soft); font-size: 13px; }
}
`;
