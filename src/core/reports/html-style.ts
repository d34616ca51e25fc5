export const STYLE = `
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --ink: #1a202b; --soft: #596374; --line: #dfe3ea;
  --good: #14703c; --good-bg: #dff3e6; --bad: #b42025; --bad-bg: #fde6e6; --warn: #7d5200; --warn-bg: #fcefc9;
  --info: #2357bd; --info-bg: #e2ebfd; --none-bg: #eaedf2; }
@media (prefers-color-scheme: dark) {
  :root { --page: #0f1319; --card: #181e27; --ink: #e5e9f0; --soft: #9ba6b6; --line: #2b3441;
    --good: #66d391; --good-bg: #143323; --bad: #ff9391; --bad-bg: #43191c; --warn: #f0c35b; --warn-bg: #3a2e10;
    --info: #8db5ff; --info-bg: #172a4d; --none-bg: #262e3a; }
}
* { box-sizing: border-box; }
body { margin: 0 auto; padding: 32px 20px; max-width: 1080px; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; --tone: var(--soft); --tint: var(--none-bg); }
h1 { margin: 6px 0; font-size: 26px; line-height: 1.3; }
h2 { margin: 32px 0 10px; font-size: 18px; }
h3 { margin: 0 0 8px; font-size: 15px; }
p, ul, dl, dd { margin: 0; }
ul { padding-left: 20px; }
a { color: inherit; text-decoration: none; }
code { font: 13px ui-monospace, monospace; }
summary { cursor: pointer; }
footer { margin-top: 32px; }
small, dt, th, footer, .soft { color: var(--soft); font-size: 13px; font-weight: 400; }
.PASS { --tone: var(--good); --tint: var(--good-bg); }
.FAIL, .BLOCK { --tone: var(--bad); --tint: var(--bad-bg); }
.WARN, .ADVISORY { --tone: var(--warn); --tint: var(--warn-bg); }
.BASELINE { --tone: var(--info); --tint: var(--info-bg); }
.card { margin-top: 12px; padding: 16px 20px; background: var(--card); border: 1px solid var(--line);
  border-radius: 10px; overflow-x: auto; }
header.card { border-top: 5px solid var(--tone); }
header ul { margin-top: 12px; }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(150px, 1fr)); column-gap: 12px; }
.tiles b { display: block; font-size: 26px; }
.badge { padding: 2px 8px; border-radius: 6px; background: var(--tint); color: var(--tone); font-size: 12px;
  font-weight: 700; white-space: nowrap; }
h1 .badge { font-size: 18px; vertical-align: 3px; margin-right: 6px; }
.mark { display: inline-block; width: 22px; margin: 1px 0; border-radius: 5px; background: var(--tint);
  color: var(--tone); font-size: 13px; font-weight: 700; line-height: 22px; text-align: center; }
.mark.FAIL, .mark.BLOCK { background: var(--tone); color: var(--card); }
.legend > span { margin-right: 12px; white-space: nowrap; }
table { width: 100%; min-width: 600px; border-collapse: collapse; }
th, td { padding: 6px 14px 6px 0; text-align: left; }
thead th { white-space: nowrap; }
tbody tr { border-top: 1px solid var(--line); }
.matrix tbody th { width: 46%; color: inherit; font-size: 14px; }
.run { padding: 8px 0; border-top: 1px solid var(--line); }
.run > :not(summary) { margin-top: 8px; }
.run :target { scroll-margin-top: 96px; }
.run:has(:target) summary { background: var(--info-bg); }
.run td { vertical-align: top; font-size: 14px; }
.run table { table-layout: fixed; }
.run th { width: 22%; vertical-align: top; }
.run th:first-child { width: 10%; }
.run th:last-child { width: 46%; }
.command { display: block; width: fit-content; padding: 6px 10px; border-radius: 6px; background: var(--none-bg);
  user-select: all; }
svg { display: block; width: 100%; min-width: 600px; }
svg line { stroke: var(--line); }
svg polyline { fill: none; stroke: var(--soft); stroke-width: 1.5; }
svg circle { fill: var(--tint); stroke: var(--tone); }
svg text { fill: var(--tone); font-size: 12px; text-anchor: middle; dominant-baseline: central; }
`;
