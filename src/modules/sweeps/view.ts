import type { GateDecision, GateRow } from '../../core/gate/decision.ts';
import { tally } from '../../core/gate/tally.ts';
import type { EpisodeHeading, SweepReport } from '../../core/reports/report.ts';
import { CUSTOMER, episodeColumn, isMasked, type Viewer } from '../../core/verdict/mask.ts';
import { readOutcome } from '../../core/verdict/outcome.ts';
import { type Verdict, verdictFor } from '../../core/verdict/verdict.ts';
import { groupBy } from '../../lib/group-by.ts';
import { toDate } from '../../lib/time.ts';
import type { Services } from '../../server/services.ts';
import type { RunRow } from '../runs/run.ts';
import { type PlannedEpisode, planOf, type SweepHead, type SweepRow, storedDecision } from './sweep.ts';

export interface SweepEpisode extends EpisodeHeading, GateRow {
  /** Loaded only when asked for: a sweep's evidence can run to tens of megabytes. */
  verdicts(): Promise<Verdict[]>;
  missingRuns: number;
}

const NOT_COMPARED = { baselineClean: null, baselineTotal: null, change: null, regressed: false };

const byId = (a: EpisodeHeading, b: EpisodeHeading) => (a.episodeId < b.episodeId ? -1 : 1);

const headingFor = (viewer: Viewer, episode: PlannedEpisode): EpisodeHeading => ({
  episodeId: episode[episodeColumn(viewer)],
  title: isMasked(viewer, episode.visibility) ? null : episode.title,
  tier: episode.tier,
  visibility: episode.visibility,
});

/** The rest of a sweep that a list gave only the head of. */
export const wholeSweep = async (services: Services, sweep: SweepHead | SweepRow) =>
  'plan' in sweep ? sweep : ((await services.lookUpSweep.row(sweep.id)) as SweepRow);

export const notRunFor = (viewer: Viewer, sweep: SweepRow): EpisodeHeading[] =>
  planOf(sweep)
    .notRun.map((episode) => headingFor(viewer, episode))
    .sort(byId);

export async function episodesFor(
  services: Services,
  viewer: Viewer,
  sweep: SweepRow,
): Promise<SweepEpisode[]> {
  const runsOf = groupBy(await services.lookUpSweep.outcomes(sweep.id), (run) => run.episodeId);
  let whole: Promise<Map<string, RunRow>> | undefined;
  async function verdictsOf(runs: { id: string }[]) {
    whole ??= services.lookUpSweep.runs(sweep.id).then((rows) => new Map(rows.map((row) => [row.id, row])));
    const byRunId = await whole;
    return runs.map(({ id }) => verdictFor(viewer, byRunId.get(id) as RunRow));
  }
  const rows = new Map(storedDecision(sweep)?.episodes.map((row) => [row.episodeId, row]));
  return planOf(sweep)
    .episodes.map((episode) => {
      const runs = runsOf.get(episode.episodeId) ?? [];
      const row = rows.get(episode.episodeRef) ?? {
        ...NOT_COMPARED,
        ...tally({ samples: sweep.samples, runs: runs.map((run) => readOutcome(run.outcome)) }),
      };
      return {
        ...row,
        ...headingFor(viewer, episode),
        verdicts: () => verdictsOf(runs),
        missingRuns: row.total - runs.length,
      };
    })
    .sort(byId);
}

export type Decision = Omit<GateDecision, 'episodes'>;

/** With its reasons naming episodes as the viewer knows them. */
export function decisionFor(viewer: Viewer, sweep: SweepRow): Decision | null {
  const decision = storedDecision(sweep);
  if (!decision) return null;
  const ids = new Map(planOf(sweep).episodes.map((each) => [each.episodeRef, each[episodeColumn(viewer)]]));
  const reasons = decision.reasons.map((reason) => reason.replace(/\bep_\w+/g, (ref) => ids.get(ref) ?? ref));
  return { ...decision, reasons };
}

/** An ended sweep as its customer sees it, without the trend. */
export async function maskedReport(
  services: Services,
  sweep: SweepRow,
  agentName: string,
): Promise<SweepReport> {
  return {
    sweepId: sweep.id,
    agentName,
    agentVersion: sweep.agentVersion,
    label: sweep.label,
    startedAt: toDate(sweep.createdAt).toISOString(),
    finishedAt: toDate(sweep.endedAt as bigint).toISOString(),
    decision: storedDecision(sweep) as GateDecision,
    episodes: await Promise.all(
      (await episodesFor(services, CUSTOMER, sweep)).map(async ({ verdicts, ...episode }) => ({
        ...episode,
        runs: await verdicts(),
      })),
    ),
    notRun: notRunFor(CUSTOMER, sweep),
    trend: [],
  };
}
