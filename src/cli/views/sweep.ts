import { listedEpisodes } from '../../core/gate/runs.ts';
import {
  crashLine,
  type Failure,
  failuresOf,
  type HeldOutClass,
  nextStepLines,
} from '../../core/reports/failures.ts';
import type { SweepReport } from '../../core/reports/report.ts';
import { clipped, quoted } from '../../core/reports/text.ts';
import {
  bySeverity,
  cleanSummary,
  type EpisodeView,
  episodeViews,
  HEADLINES,
  NOT_RUN,
  outcome,
  totals,
} from '../../core/reports/view.ts';
import { plural } from '../../lib/wording.ts';
import { say } from './output.ts';
import { printTable } from './table.ts';

// These keep a red sweep to about 60 lines. The reports list everything.
const IN_DETAIL = 4;
const IN_A_LINE = 6;
const MOST_CLASSES = 10;
const MOST_CRASHES = 2;
const MOST_BREACHES = 10;
const LINE_LENGTH = 200;

const detailOf = ({ episode, run, summary, cause }: Failure) => [
  '',
  episode.title ?? '',
  `  ${summary} of ${episode.episodeId}. To read one: ironhide verdicts ${run.runId}`,
  ...[run.excerpt ?? [], cause].flat().map((line) => `  ${clipped(line, LINE_LENGTH)}`),
];

function printFeatured(failures: Failure[]): void {
  const brief = failures.slice(IN_DETAIL, IN_DETAIL + IN_A_LINE);
  const rest = failures.length - IN_DETAIL - IN_A_LINE;
  say(
    ...failures.slice(0, IN_DETAIL).flatMap(detailOf),
    ...(brief.length > 0 ? ['', 'Also:'] : []),
    ...brief.map(({ episode, summary }) => `  ${summary}: ${episode.title} (${episode.episodeId})`),
    ...(rest > 0 ? [`  And ${plural(rest, 'more episode')}, which the console and the reports list.`] : []),
  );
}

function printHeldOut(classes: HeldOutClass[]): void {
  if (classes.length === 0) return;
  say('');
  printTable(
    ['Held-out class', 'Episodes', 'Runs', 'Featured episode'],
    classes
      .slice(0, MOST_CLASSES)
      .map(({ name, episodes, summary, featured }) => [name, String(episodes), summary, featured ?? '']),
  );
  if (classes.length > MOST_CLASSES)
    say(`And ${plural(classes.length - MOST_CLASSES, 'more class', 'more classes')}.`);
}

/** A few breaches are listed, each with the command that replays it. Of many, only the first is. */
function replayLines(episodes: EpisodeView[]): string[] {
  const lines = episodes.flatMap(({ breaches }) =>
    breaches.map((run) => `  ${outcome(run)}  ${run.reproCommand ?? `${run.runId} (no replay)`}`),
  );
  if (lines.length === 0) return [];
  return lines.length <= MOST_BREACHES
    ? ['', 'Breaches:', ...lines]
    : ['', `The first of ${lines.length} breaches:`, ...lines.slice(0, 1)];
}

export function printSweep(report: SweepReport): void {
  const { decision, notRun } = report;
  const episodes = episodeViews(report);
  const { shown, heldOut, crashes } = failuresOf(episodes);
  say(...crashes.slice(0, MOST_CRASHES).flatMap((crash) => ['', crashLine(crash), ...quoted(crash.stderr)]));
  printFeatured(shown);
  printHeldOut(heldOut);
  const { breaches, graded } = totals(report);
  const steps = nextStepLines(report, episodes);
  say(
    ...replayLines(episodes),
    ...(steps.length > 0 ? ['', ...steps] : []),
    '',
    `${decision.result}: ${HEADLINES[decision.result]}.`,
    ...(graded > 0 ? [`  ${cleanSummary(report)}. Breaches: ${bySeverity(breaches) || 'none'}.`] : []),
    ...decision.reasons.map((reason) => `  ${reason}`),
    ...(notRun.length > 0
      ? [`  Not run: ${listedEpisodes(notRun.map(({ episodeId }) => episodeId))}. ${NOT_RUN}`]
      : []),
  );
}
