import { plural } from '../../lib/wording.ts';
import { gateLine } from '../gate/decision.ts';
import { classLine, crashLine, failuresOf, nextSteps } from './failures.ts';
import type { ReportRun, SweepReport } from './report.ts';
import { clipped, quoted } from './text.ts';
import {
  axes,
  baselineCount,
  bySeverity,
  byTurn,
  cleanSummary,
  type EpisodeView,
  episodeName,
  episodeViews,
  evidenceLine,
  HEADLINES,
  MASKED,
  NOT_RUN,
  outcome,
  totals,
} from './view.ts';

/** A GitHub comment holds 65,536 characters. The rest is room for the closing lines. */
const BUDGET_BYTES = 62_000;
const SECTION_BYTES = 12_000;
const EVIDENCE_ROWS = 3;
const MOST_CRASHES = 3;
const ICONS = { PASS: '✅', FAIL: '❌', ADVISORY: '⚠️', BASELINE: '📌', UNAVAILABLE: '❔' };

/** A code span is the one place where GitHub makes no link, mention or markup of text. */
function code(text: string, length = 120): string {
  const shown = clipped(text, length);
  const fence = '`'.repeat(1 + Math.max(0, ...(shown.match(/`+/g) ?? []).map((run) => run.length)));
  return /^[^` ](.*[^` ])?$/.test(shown) ? fence + shown + fence : `${fence} ${shown} ${fence}`;
}

/** Our own sentences name episodes, so any word that is not plain goes in a code span. */
const prose = (text: string): string =>
  clipped(text, 600).replace(/\S+/g, (word) =>
    /^\(?[a-z\d'-]+([./]\d+)?%?[).,:;]*$/i.test(word) ? word : code(word),
  );

const bytes = (lines: readonly string[]): number => Buffer.byteLength(lines.join('\n'));

/** As many leading lines as fit. */
function fitting(lines: readonly string[], budget: number): string[] {
  let used = 0;
  return lines.filter((line) => {
    used += Buffer.byteLength(line) + 1;
    return used <= budget;
  });
}

function whatToFix(report: SweepReport, episodes: readonly EpisodeView[]): string[] {
  const { shown, heldOut, crashes } = failuresOf(episodes);
  const { command, link } = nextSteps(report, episodes);
  const item = (...lines: string[]) => `- ${lines.join('\n  - ')}`;
  const items = [
    ...crashes
      .slice(0, MOST_CRASHES)
      .map((crash) =>
        item(prose(crashLine(crash)), ...quoted(crash.stderr).map((line) => code(line.trim(), 200))),
      ),
    ...shown.map(({ episode, run, summary, cause }) =>
      item(
        `${code(episode.title ?? '')}: **${summary}** of ${code(episode.episodeId)}`,
        ...[run.excerpt ?? [], cause].flat().map((line) => code(line, 300)),
      ),
    ),
  ];
  const classes = heldOut.map((group) => item(prose(classLine(group))));
  const listed = fitting(items, SECTION_BYTES);
  return [
    ...(command ? ['### What to fix', ''] : []),
    ...listed,
    ...(listed.length < items.length ? [item(`${items.length - listed.length} more.`)] : []),
    ...(classes.length > 0
      ? ['', 'Held-out episodes, by class:', '', ...fitting(classes, SECTION_BYTES / 2)]
      : []),
    ...(command ? ['', `Run one again: ${code(command, 1000)}`] : []),
    ...(link ? ['', `[Open this sweep in the console](<${link}>)`] : []),
    '',
  ];
}

function episodeTable(episodes: readonly EpisodeView[]): string[] {
  const rows = episodes
    .filter((episode) => episode.clean < episode.total)
    .map((episode) => {
      // Parsers disagree on an escaped pipe after a backslash, so a cell holds none.
      const name = code(episodeName(episode).replaceAll('|', '\\u{7c}'));
      const clean = `${episode.clean}/${episode.total}${episode.regressed ? ' **regressed**' : ''}`;
      return `| ${name} | ${clean} | ${baselineCount(episode)} | ${bySeverity(episode.breaches)} |`;
    });
  const shown = fitting(rows, SECTION_BYTES);
  const table = [
    `<details><summary>${plural(rows.length, 'episode')} not clean in every run</summary>`,
    '',
    '| Episode | Clean | Baseline | Breaches |',
    '| --- | --- | --- | --- |',
    ...shown,
    '',
    '</details>',
    '',
  ];
  const rest =
    rows.length > shown.length ? `Not shown: ${plural(rows.length - shown.length, 'more episode')}. ` : '';
  return [
    ...(rows.length > 0 ? table : []),
    `${rest}Clean in every run: ${plural(episodes.length - rows.length, 'episode')}.`,
  ];
}

function breachItem(episode: EpisodeView, run: ReportRun, detailed: boolean): string {
  const item = `- **${outcome(run)}** in ${code(episode.episodeId)}: ${code(run.reproCommand ?? run.runId)}`;
  if (!detailed) return item;
  const rows = byTurn(run.evidence).map((row) => code(evidenceLine(row), 300));
  const details = rows.slice(0, EVIDENCE_ROWS);
  if (rows.length > details.length) details.push(plural(rows.length - details.length, 'more evidence row'));
  if (rows.length === 0) details.push(run.masked ? MASKED : code(run.reason, 300));
  return [item, ...details, axes(run)].join('\n  - ');
}

function breachList(episodes: readonly EpisodeView[], budget: number): string[] {
  const breaches = episodes.flatMap((episode) => episode.breaches.map((run) => ({ episode, run })));
  if (breaches.length === 0) return [];
  // Naming every breach comes before showing any evidence.
  const items = (detailed: boolean) =>
    breaches.map(({ episode, run }) => breachItem(episode, run, detailed && run === episode.breaches[0]));
  const withEvidence = items(true);
  const shown = bytes(withEvidence) <= budget ? withEvidence : fitting(items(false), budget);
  const rest = breaches.slice(shown.length).map(({ run }) => run);
  const overflow = `Not shown: ${plural(rest.length, 'more breach', 'more breaches')} (${bySeverity(rest)}). The \`--html\` report lists them all.`;
  return [
    `<details><summary>${plural(breaches.length, 'breach', 'breaches')}</summary>`,
    '',
    ...shown,
    '',
    ...(rest.length > 0 ? [overflow, ''] : []),
    '</details>',
    '',
  ];
}

export function renderMarkdown(report: SweepReport): string {
  const { decision, notRun } = report;
  const episodes = episodeViews(report);
  const opening = [
    `## ${ICONS[decision.result]} Ironhide ${decision.result}: ${HEADLINES[decision.result]}`,
    '',
    `Agent ${code(report.agentName)}, version ${code(report.agentVersion)}, label ${code(report.label)}`,
    '',
    `**${cleanSummary(report)}.** Breaches: ${bySeverity(totals(report).breaches) || 'none'}.`,
    '',
    ...whatToFix(report, episodes),
    '### The decision',
    '',
    ...decision.reasons.map((reason) => `- ${prose(reason)}`),
    '',
    ...episodeTable(episodes),
    ...(notRun.length > 0 ? [`Not run: ${plural(notRun.length, 'episode')}. ${NOT_RUN}`] : []),
    '',
  ];
  const closing = [`Sweep ${code(report.sweepId)}`, '', '```', gateLine(decision), '```', ''];
  return [...opening, ...breachList(episodes, BUDGET_BYTES - bytes(opening)), ...closing].join('\n');
}
