import { createHash } from 'node:crypto';
import { percent, plural, points } from '../../lib/wording.ts';
import { gateLine } from '../gate/decision.ts';
import { evidence, heading, matrix } from './html-episodes.ts';
import { badge } from './html-marks.ts';
import { STYLE } from './html-style.ts';
import { trend } from './html-trend.ts';
import { type Markup, markup } from './markup.ts';
import type { SweepReport } from './report.ts';
import { bySeverity, episodeViews, HEADLINES, NOT_RUN, totals } from './view.ts';

const STYLE_HASH = createHash('sha256').update(STYLE).digest('base64');
const POLICY = `default-src 'none'; style-src 'sha256-${STYLE_HASH}'; base-uri 'none'; form-action 'none'`;

const tile = (name: string, value: string | number, note: string): Markup =>
  markup`<div class="card"><dt>${name}</dt><dd><b>${value}</b><small>${note}</small></dd></div>`;

function tiles(report: SweepReport): Markup[] {
  const { delta, noiseFloor, n, episodes } = report.decision;
  const { clean, cleanRate, breaches } = totals(report);
  const regressed = episodes.filter((episode) => episode.regressed).length;
  return [
    tile('Clean rate', percent(cleanRate), `${clean} of ${plural(n, 'run')}`),
    delta === null || noiseFloor === null
      ? tile('Against the baseline', 'n/a', 'not compared')
      : tile(
          'Against the baseline',
          `${delta < 0 ? '−' : '+'}${points(delta)}`,
          `noise floor ${points(noiseFloor)}`,
        ),
    tile('Breaches', breaches.length, bySeverity(breaches) || 'none observed'),
    tile(
      'Episodes regressed',
      delta === null ? 'n/a' : regressed,
      `of ${plural(episodes.length, 'episode')}`,
    ),
  ];
}

export function renderHtml(report: SweepReport): string {
  const { decision, notRun } = report;
  const episodes = episodeViews(report);
  const findings = evidence(episodes);
  const finished = new Date(report.finishedAt).toISOString().slice(0, 16).replace('T', ' ');
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${{ source: POLICY }}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Ironhide ${decision.result}: ${report.agentName}</title>
<style>${{ source: STYLE }}</style>
</head>
<body>
<header class="card ${decision.result}">
<p class="soft">Ironhide sweep · ${finished} UTC</p>
<h1>${badge(decision.result)} ${HEADLINES[decision.result]}</h1>
<p>Agent <b><bdi>${report.agentName}</bdi></b>, version <b><bdi>${report.agentVersion}</bdi></b>, label <b><bdi>${report.label}</bdi></b></p>
<ul>${decision.reasons.map((reason) => markup`<li>${reason}</li>`)}</ul>
</header>
<main>
<dl class="tiles">${tiles(report)}</dl>
<h2>Trend of the clean rate</h2>
${trend(report)}
<h2>Episodes</h2>
${matrix(episodes)}
${
  notRun.length > 0 &&
  markup`<details class="card"><summary>Not run: ${plural(notRun.length, 'episode')}</summary><p class="soft">${NOT_RUN}</p>
<ul>${notRun.map((episode) => markup`<li>${heading(episode)}</li>`)}</ul></details>`
}
${findings.length > 0 && [markup`<h2>Evidence</h2>`, ...findings]}
</main>
<footer><p>Sweep <code>${report.sweepId}</code></p><code>${gateLine(decision)}</code></footer>
</body>
</html>
`.source;
}
