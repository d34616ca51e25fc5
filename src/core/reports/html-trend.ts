import { percent, plural } from '../../lib/wording.ts';
import { GATE_RESULTS } from '../gate/decision.ts';
import { GLYPHS, legend } from './html-marks.ts';
import { type Markup, markup } from './markup.ts';
import type { SweepReport } from './report.ts';
import { clipped } from './text.ts';
import { totals } from './view.ts';

const EARLIER_SWEEPS = 29;
const PLOT = { left: 90, width: 860, top: 32, height: 130 };

export function trend(report: SweepReport): Markup {
  if (report.trend.length === 0)
    return markup`<p class="card soft">This is the first sweep of its label.</p>`;
  const earlier = report.trend.toSorted((a, b) => Date.parse(a.finishedAt) - Date.parse(b.finishedAt));
  const current = { ...report, cleanRate: totals(report).cleanRate, result: report.decision.result };
  const sweeps = [...earlier.slice(-EARLIER_SWEEPS), current];

  const lowest = Math.min(0.8, Math.floor(Math.min(...sweeps.map((sweep) => sweep.cleanRate)) * 5) / 5);
  const x = (index: number) => Math.round(PLOT.left + (PLOT.width * index) / (sweeps.length - 1));
  const y = (rate: number) => Math.round(PLOT.top + (PLOT.height * (1 - rate)) / (1 - lowest));
  const labelEvery = Math.ceil(sweeps.length / 10);

  const grid = [lowest, (lowest + 1) / 2, 1].map(
    (rate) =>
      markup`<line x1="50" x2="990" y1="${y(rate)}" y2="${y(rate)}"/><text x="20" y="${y(rate)}">${Math.round(rate * 100)}%</text>`,
  );
  const dots = sweeps.map((sweep, index) => {
    const { agentVersion, finishedAt, cleanRate, result } = sweep;
    const caption =
      (sweeps.length - 1 - index) % labelEvery === 0 &&
      markup`<text x="${x(index)}" y="${y(cleanRate) - 20}">${percent(cleanRate)}</text>
<text x="${x(index)}" y="190">${sweep === current ? 'this sweep' : clipped(agentVersion, 12)}</text>`;
    return markup`<g class="${result}"><title>${agentVersion}, ${finishedAt}: ${result}, ${percent(cleanRate)} clean</title>
<circle cx="${x(index)}" cy="${y(cleanRate)}" r="10"/><text x="${x(index)}" y="${y(cleanRate)}">${GLYPHS[result]}</text></g>${caption}`;
  });
  return markup`${legend(GATE_RESULTS)}<div class="card">
<svg viewBox="0 0 1000 200" role="group" aria-label="The clean rate over ${plural(sweeps.length, 'sweep')}, oldest first">
${grid}<polyline points="${sweeps.map((sweep, index) => `${x(index)},${y(sweep.cleanRate)}`).join(' ')}"/>${dots}
</svg></div>`;
}
