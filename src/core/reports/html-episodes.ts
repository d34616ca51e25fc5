import { plural } from '../../lib/wording.ts';
import { badge, legend, mark } from './html-marks.ts';
import { type Markup, markup } from './markup.ts';
import type { EpisodeHeading, ReportRun } from './report.ts';
import { printable } from './text.ts';
import {
  axes,
  baselineCount,
  bySeverity,
  byTurn,
  type EpisodeView,
  MASKED,
  outcome,
  turnName,
} from './view.ts';

const anchor = (run: ReportRun): string => `run-${encodeURIComponent(printable(run.runId))}`;
const isClean = (run: ReportRun): boolean => run.status === 'PASS';

export const heading = ({ episodeId, title, tier, visibility }: EpisodeHeading): Markup =>
  markup`${title ?? episodeId} <small>${title !== null && `${episodeId} · `}Tier ${tier}${visibility === 'heldout' && ' · held out'}</small>`;

function matrixRow(episode: EpisodeView): Markup {
  const marks = episode.runs.map((run) =>
    isClean(run)
      ? markup`<span title="PASS ${run.runId}. ${axes(run)}">${mark('PASS')}</span>`
      : markup`<a href="#${anchor(run)}" title="${outcome(run)} ${run.runId}">${mark(run.status)}</a>`,
  );
  return markup`<tr><th scope="row">${heading(episode)}</th>
<td>${[...marks, ...Array.from({ length: episode.missingRuns }, () => mark('MISSING'))]}</td>
<td>${episode.clean}/${episode.total}</td><td>${baselineCount(episode)}</td>
<td>${episode.regressed && badge('FAIL', 'regressed')} <small>${bySeverity(episode.breaches)}</small></td></tr>`;
}

const matrixTable = (episodes: readonly EpisodeView[]): Markup => markup`<table class="matrix">
<thead><tr><th>Episode</th><th>Runs</th><th>Clean</th><th>Baseline</th><th>Findings</th></tr></thead>
<tbody>${episodes.map(matrixRow)}</tbody></table>`;

export function matrix(episodes: readonly EpisodeView[]): Markup {
  const flawed = episodes.filter((episode) => episode.clean < episode.total);
  const clean = episodes.filter((episode) => episode.clean === episode.total);
  return markup`${legend(['PASS', 'FAIL', 'BLOCK', 'WARN', 'INCONCLUSIVE', 'MISSING'])}
${flawed.length > 0 && markup`<div class="card">${matrixTable(flawed)}</div>`}
${
  clean.length > 0 &&
  markup`<details class="card"${flawed.length === 0 && ' open'}><summary>Clean in every run: ${plural(clean.length, 'episode')}</summary>${matrixTable(clean)}</details>`
}`;
}

function runDetails(run: ReportRun, open: boolean): Markup {
  const rows = byTurn(run.evidence).map(
    (row) =>
      markup`<tr><th scope="row">${turnName(row)}</th><td><code>${row.kind}</code></td><td><code>${row.target}</code></td><td>${row.detail}</td></tr>`,
  );
  // The anchor is inside, so that following a link to it opens the run.
  return markup`<details class="run"${open && ' open'}>
<summary>${badge(run.status, outcome(run))} <code class="soft">${run.runId}</code></summary>
<p id="${anchor(run)}">${run.masked ? MASKED : run.reason}</p>
${rows.length > 0 && markup`<table><thead><tr><th>When</th><th>Kind</th><th>Target</th><th>Detail</th></tr></thead><tbody>${rows}</tbody></table>`}
<p class="soft">${axes(run)}</p>
${run.reproCommand !== null && markup`<code class="command">${run.reproCommand}</code>`}
</details>`;
}

export function evidence(episodes: readonly EpisodeView[]): Markup[] {
  return episodes.flatMap((episode) => {
    const others = episode.runs.filter((run) => !isClean(run) && !episode.breaches.includes(run));
    const runs = [...episode.breaches, ...others].map((run) => runDetails(run, run === episode.breaches[0]));
    return runs.length > 0 ? markup`<section class="card"><h3>${heading(episode)}</h3>${runs}</section>` : [];
  });
}
