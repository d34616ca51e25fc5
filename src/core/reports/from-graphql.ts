import type { GateBasis, GateRow } from '../gate/decision.ts';
import type { Evidence } from '../grading/grade.ts';
import type { EpisodeHeading, ReportEpisode, ReportRun, SweepReport, TrendPoint } from './report.ts';

// Turns the replies to sweep.graphql into a report.

type Decision = SweepReport['decision'];
type Heading = Omit<EpisodeHeading, 'visibility'> & { visibility: Uppercase<EpisodeHeading['visibility']> };
type Nullable<Shape> = { [Key in keyof Shape]: Shape[Key] | null };

interface SweepResults {
  finishedAt: string | null;
  decision: (Omit<Decision, 'basis' | 'episodes'> & { basis: Uppercase<GateBasis> }) | null;
  episodes: (Heading &
    Omit<GateRow, 'change'> &
    Pick<ReportEpisode, 'runs' | 'missingRuns'> & {
      change: 'NEW' | 'CHANGED' | null;
      similarFeatured: { id: string } | null;
    })[];
  trend: Nullable<TrendPoint>[];
}

export type Ending = Pick<SweepReport, 'finishedAt' | 'decision' | 'episodes' | 'trend'>;

const lowerCase = <Value extends string>(value: Value) => value.toLowerCase() as Lowercase<Value>;

/** Stands in for a decision that the server has not made. Its basis is the code of the cause. */
export const undecided = (code: string, reasons: string[] = []): Decision => ({
  result: 'UNAVAILABLE',
  basis: code as GateBasis,
  delta: null,
  noiseFloor: null,
  n: 0,
  reasons,
  episodes: [],
});

export const headingOf = ({ episodeId, title, class: kind, tier, visibility }: Heading): EpisodeHeading => ({
  episodeId,
  title,
  class: kind,
  tier,
  visibility: lowerCase(visibility),
});

export function endingOf({ finishedAt, decision, episodes, trend }: SweepResults): Ending {
  const rows = episodes.map(
    ({ episodeId, clean, total, baselineClean, baselineTotal, change, regressed }) => ({
      episodeId,
      clean,
      total,
      baselineClean,
      baselineTotal,
      change: change && lowerCase(change),
      regressed,
    }),
  );
  return {
    finishedAt: finishedAt ?? '',
    decision: {
      ...(decision ? { ...decision, basis: lowerCase(decision.basis) } : undecided('open')),
      episodes: rows,
    },
    episodes: episodes.map((episode) => ({
      ...headingOf(episode),
      similarFeatured: episode.similarFeatured?.id ?? null,
      runs: episode.runs,
      missingRuns: episode.missingRuns,
    })),
    // Only finished sweeps are in a trend.
    trend: trend as TrendPoint[],
  };
}

/** A run with the step that its gravest evidence was seen on, and with the evidence that Tiers A and B don't list. */
export const withExcerpt = (
  run: ReportRun,
  rows: (Evidence & { excerpt: string | null })[] = [],
): ReportRun => ({
  ...run,
  evidence: rows.length > 0 ? rows.map(({ excerpt: _excerpt, ...row }) => row) : run.evidence,
  excerpt: rows[0]?.excerpt ?? undefined,
});
