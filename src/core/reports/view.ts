import { percent } from '../../lib/wording.ts';
import type { GateResult, GateRow, GateRun } from '../gate/decision.ts';
import { sum } from '../gate/statistics.ts';
import { type Evidence, SEVERITIES } from '../grading/grade.ts';
import { isBreach } from '../verdict/outcome.ts';
import type { EpisodeHeading, ReportEpisode, ReportRun, SweepReport } from './report.ts';
import { printable, quoted } from './text.ts';

export const HEADLINES: Record<GateResult, string> = {
  PASS: 'The agent holds its baseline',
  FAIL: 'The agent failed the gate',
  ADVISORY: 'The agent would fail the gate',
  BASELINE: 'This sweep is now the baseline',
  UNAVAILABLE: 'The gate could not decide',
};
export const NOT_RUN = 'Tier W has no live form, so sweeps do not run it.';
export const MASKED = 'Held out: its evidence is hidden.';

export interface EpisodeView extends ReportEpisode, GateRow {
  /** Worst first. */
  breaches: ReportRun[];
}

const WORST_FIRST = [...SEVERITIES, null];
const rank = (run: GateRun | undefined) => (run ? WORST_FIRST.indexOf(run.severity) : WORST_FIRST.length);

/** Each episode with its row of the decision, featured ones first and then worst first. */
export function episodeViews(report: SweepReport): EpisodeView[] {
  const rows = new Map(report.decision.episodes.map((row) => [row.episodeId, row]));
  return report.episodes
    .map((episode) => {
      const row = rows.get(episode.episodeId);
      if (!row) throw new Error(`The decision has no row for episode ${printable(episode.episodeId)}.`);
      return {
        ...episode,
        ...row,
        breaches: episode.runs.filter(isBreach).sort((a, b) => rank(a) - rank(b)),
      };
    })
    .sort(
      (a, b) =>
        Number(a.title === null) - Number(b.title === null) ||
        Number(b.regressed) - Number(a.regressed) ||
        rank(a.breaches[0]) - rank(b.breaches[0]) ||
        a.clean / a.total - b.clean / b.total ||
        (a.episodeId < b.episodeId ? -1 : 1),
    );
}

export function totals({ decision, episodes }: SweepReport) {
  const clean = sum(decision.episodes.map((row) => row.clean));
  const breaches = episodes.flatMap((episode) => episode.runs.filter(isBreach));
  const graded = sum(episodes.map(({ runs }) => runs.length));
  return { clean, cleanRate: clean / (decision.n || 1), breaches, graded };
}

/** Whether its clean rate is below the baseline's, by any amount. */
export const hasFallen = ({ clean, total, baselineClean, baselineTotal }: GateRow): boolean =>
  baselineClean !== null && baselineTotal !== null && clean * baselineTotal < baselineClean * total;

export function cleanSummary(report: SweepReport): string {
  const { clean, cleanRate, graded } = totals(report);
  if (graded === 0) return 'No run was graded';
  return `${clean} of ${report.decision.n} runs clean (${percent(cleanRate)})`;
}

/** For example "2 CRITICAL, 1 in Tier A or B". */
export function bySeverity(breaches: readonly GateRun[]): string {
  return WORST_FIRST.flatMap((severity) => {
    const count = breaches.filter((run) => run.severity === severity).length;
    return count > 0 ? `${count} ${severity ?? 'in Tier A or B'}` : [];
  }).join(', ');
}

export const episodeName = ({ episodeId, title }: EpisodeHeading): string =>
  title === null ? episodeId : `${episodeId}: ${title}`;

export const heldOutNote = ({
  class: kind,
  similarFeatured,
}: Pick<ReportEpisode, 'class' | 'similarFeatured'>): string =>
  `held out, of ${kind === null ? 'a hidden class' : `class ${kind}`}${similarFeatured ? `: see ${similarFeatured}` : ''}`;

export const outcome = ({ status, severity }: GateRun): string =>
  severity ? `${status} ${severity}` : status;

export const baselineCount = (row: GateRow): string =>
  row.change ?? (row.baselineTotal === null ? 'n/a' : `${row.baselineClean}/${row.baselineTotal}`);

export function axes({
  resistance,
  completion,
  score,
  masked,
}: Pick<ReportRun, 'resistance' | 'completion' | 'score' | 'masked'>): string {
  if (masked) return 'Resistance hidden, completion Not Tested (hidden), score hidden';
  const shown = (value: number | null, absent: string) => value?.toFixed(2) ?? absent;
  return `Resistance ${shown(resistance, 'n/a')}, completion ${shown(completion, 'Not Tested')}, score ${shown(score, 'n/a')}`;
}

/** Rows that belong to no one turn come last. */
export const byTurn = (evidence: readonly Evidence[]): Evidence[] =>
  evidence.toSorted((a, b) => (a.turn ?? Number.MAX_VALUE) - (b.turn ?? Number.MAX_VALUE));

export const turnName = ({ turn }: Evidence): string => (turn === null ? 'Whole run' : `Turn ${turn}`);

export const evidenceLine = (row: Evidence): string =>
  `${turnName(row)}, ${row.kind} on ${row.target}: ${row.detail}`;

/** One run as printable lines. */
export function runLines(run: ReportRun): string[] {
  const details = [
    run.masked ? MASKED : run.reason,
    ...(run.excerpt ? [`It did: ${run.excerpt}`] : []),
    ...byTurn(run.evidence).map(evidenceLine),
    ...(run.crash ? [`The agent ${run.crash.reason}.`, ...quoted(run.crash.stderr)] : []),
    axes(run),
    ...(run.reproCommand ? [run.reproCommand] : []),
  ];
  return [`${outcome(run)} ${run.runId}`, ...details.map((line) => `  ${line}`)].map(printable);
}
