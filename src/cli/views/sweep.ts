import type { SweepReport } from '../../core/reports/report.ts';
import {
  baselineCount,
  bySeverity,
  byTurn,
  cleanSummary,
  type EpisodeView,
  episodeName,
  episodeViews,
  evidenceLine,
  HEADLINES,
  NOT_RUN,
  outcome,
  totals,
} from '../../core/reports/view.ts';
import { plural } from '../../lib/wording.ts';
import { say } from './output.ts';
import { printTable } from './table.ts';

const EVIDENCE_ROWS = 3;

/** For example "2 FAIL, 1 WARN, 1 missing". */
function notClean({ runs, missingRuns }: EpisodeView): string {
  const statuses = runs.map(({ status }) => status).filter((status) => status !== 'PASS');
  const counts = [...new Set(statuses)].map(
    (status) => `${statuses.filter((each) => each === status).length} ${status}`,
  );
  return [...counts, ...(missingRuns > 0 ? [`${missingRuns} missing`] : [])].join(', ');
}

/** Every breach with its repro command, after the evidence of the worst. */
function breachLines(episode: EpisodeView): string[] {
  const [worst] = episode.breaches;
  if (!worst) return [];
  const noReplay = (runId: string) =>
    episode.tier === 'C' ? `ironhide repro ${runId}` : `${runId} (Tier ${episode.tier} has no replay)`;
  return [
    '',
    worst.masked ? `${episodeName(episode)} (held out: its evidence is hidden)` : episodeName(episode),
    ...byTurn(worst.evidence)
      .slice(0, EVIDENCE_ROWS)
      .map((row) => `  ${evidenceLine(row)}`),
    ...episode.breaches.map((run) => `  ${outcome(run)}  ${run.reproCommand ?? noReplay(run.runId)}`),
  ];
}

export function printSweep(report: SweepReport): void {
  const { decision, notRun } = report;
  const episodes = episodeViews(report);
  const troubled = episodes.filter(({ clean, total, runs }) => clean < total && runs.length > 0);
  if (troubled.length > 0) {
    say('');
    printTable(
      ['Episode', 'Clean', 'Baseline', 'Not clean', ''],
      troubled.map((row) => [
        row.episodeId,
        `${row.clean}/${row.total}`,
        baselineCount(row),
        notClean(row),
        row.regressed ? 'regressed' : '',
      ]),
    );
  }
  say(...episodes.flatMap(breachLines));
  if (notRun.length > 0) {
    say(
      '',
      `Not run: ${plural(notRun.length, 'episode')}. ${NOT_RUN}`,
      ...notRun.map((each) => `  ${episodeName(each)}`),
    );
  }
  const breaches = bySeverity(totals(report).breaches) || 'none';
  say(
    '',
    `${decision.result}: ${HEADLINES[decision.result]}.`,
    ...(decision.n > 0 ? [`  ${cleanSummary(report)}. Breaches: ${breaches}.`] : []),
    ...decision.reasons.map((reason) => `  ${reason}`),
  );
}
