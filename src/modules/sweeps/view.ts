import type { GateDecision, GateResult, GateRow } from '../../core/gate/decision.ts';
import { countClean } from '../../core/gate/runs.ts';
import type { Severity } from '../../core/grading/grade.ts';
import type { EpisodeHeading, SweepReport } from '../../core/reports/report.ts';
import { applyMask, CUSTOMER, episodeColumn, isMasked, type Viewer } from '../../core/verdict/mask.ts';
import { readOutcome } from '../../core/verdict/outcome.ts';
import { readPolicy } from '../../core/verdict/policy.ts';
import type { Verdict } from '../../core/verdict/verdict.ts';
import { groupBy } from '../../lib/group-by.ts';
import type { Micros } from '../../lib/time.ts';
import { toDate } from '../../lib/time.ts';
import type { Sweep } from '../../storage/generated/sqlite/client.ts';
import type { SqlRow } from '../../storage/sql.ts';
import type { Caller } from '../auth/caller.ts';
import { similarFeaturedId } from '../catalog/episodes.ts';
import type { RunRow } from '../runs/rows.ts';
import type { VerdictServices } from '../runs/verdicts.ts';
import { viewRun } from '../runs/verdicts.ts';
import type { PlannedEpisode, SweepHead } from './rows.ts';
import {
  findSweepRow,
  lookUpOutcomes,
  lookUpRuns,
  lookUpSweep,
  lookUpTrend,
  planOf,
  storedDecision,
} from './rows.ts';

export type SweepStatus = 'open' | 'finished' | 'expired';
export type Decision = Omit<GateDecision, 'episodes'>;
export type HeadingView = EpisodeHeading & { masked: boolean; revealsClass: boolean };

/** A sweep as one viewer may see it. Its large parts are loaded when they are asked for. */
export interface SweepView {
  id: string;
  agentId: string;
  label: string;
  agentVersion: string;
  samples: number;
  plannedRuns: number;
  blockOn: Severity[];
  advisory: boolean;
  recordBaseline: boolean;
  status: SweepStatus;
  createdAt: Micros;
  expiresAt: Micros;
  endedAt: Micros | null;
  result: GateResult | null;
  cleanRate: number | null;
  decision(): Promise<Decision | null>;
  episodes(): Promise<SweepEpisode[]>;
  notRun(): Promise<HeadingView[]>;
  trend(): Promise<SweepView[]>;
}

export interface SweepEpisode extends HeadingView, GateRow {
  /** Loaded only when asked for: a sweep's evidence can run to tens of megabytes. */
  verdicts(): Promise<Verdict[]>;
  missingRuns: number;
}

const NOT_COMPARED = { baselineClean: null, baselineTotal: null, change: null, regressed: false };

const byId = (a: EpisodeHeading, b: EpisodeHeading) => (a.episodeId < b.episodeId ? -1 : 1);

const headingFor = (viewer: Viewer, episode: PlannedEpisode): HeadingView =>
  applyMask({
    episodeId: episode[episodeColumn(viewer)],
    title: episode.title,
    class: episode.class ?? null,
    revealsClass: episode.revealsClass === true,
    tier: episode.tier,
    visibility: episode.visibility,
    masked: isMasked(viewer, episode.visibility),
  });

const notRunFor = (viewer: Viewer, sweep: Sweep): HeadingView[] =>
  planOf(sweep)
    .notRun.map((episode) => headingFor(viewer, episode))
    .sort(byId);

async function episodesFor(services: VerdictServices, viewer: Viewer, sweep: Sweep): Promise<SweepEpisode[]> {
  const runsOf = groupBy(await lookUpOutcomes(services.db, sweep.id), (run) => run.episodeId);
  let whole: Promise<Map<string, RunRow>> | undefined;
  async function verdictsOf(runs: { id: string }[]) {
    whole ??= lookUpRuns(services.db, sweep.id).then((rows) => new Map(rows.map((row) => [row.id, row])));
    const byRunId = await whole;
    return runs.map(({ id }) => viewRun(services, viewer, byRunId.get(id) as RunRow));
  }
  const rows = new Map(storedDecision(sweep)?.episodes.map((row) => [row.episodeId, row]));
  return planOf(sweep)
    .episodes.map((episode) => {
      const runs = runsOf.get(episode.episodeId) ?? [];
      const row = rows.get(episode.episodeRef) ?? {
        ...NOT_COMPARED,
        ...countClean({ samples: sweep.samples, runs: runs.map((run) => readOutcome(run.outcome)) }),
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

/** With its reasons naming episodes as the viewer knows them. */
function decisionFor(viewer: Viewer, sweep: Sweep): Decision | null {
  const decision = storedDecision(sweep);
  if (!decision) return null;
  const ids = new Map(planOf(sweep).episodes.map((each) => [each.episodeRef, each[episodeColumn(viewer)]]));
  const reasons = decision.reasons.map((reason) =>
    reason.replace(/[\w.:-]*\w/g, (ref) => ids.get(ref) ?? ref),
  );
  return { ...decision, reasons };
}

export function sweepFor(
  services: VerdictServices,
  viewer: Viewer,
  sweep: Sweep | SqlRow<SweepHead>,
): SweepView {
  const { id, agentId, label, agentVersion, samples, plannedRuns, cleanRuns, endedAt } = sweep;
  const whole = async () => ('plan' in sweep ? sweep : ((await lookUpSweep(services.db, id)) as Sweep));
  return {
    id,
    agentId,
    label,
    agentVersion,
    samples,
    plannedRuns,
    blockOn: readPolicy(sweep.blockOn),
    advisory: Boolean(sweep.advisory),
    recordBaseline: Boolean(sweep.recordBaseline),
    status: sweep.status as SweepStatus,
    createdAt: Number(sweep.createdAt),
    expiresAt: Number(sweep.expiresAt),
    endedAt: endedAt === null ? null : Number(endedAt),
    result: sweep.result as GateResult | null,
    cleanRate: cleanRuns === null ? null : cleanRuns / (plannedRuns || 1),
    decision: async () => decisionFor(viewer, await whole()),
    episodes: async () => episodesFor(services, viewer, await whole()),
    notRun: async () => notRunFor(viewer, await whole()),
    trend: async () =>
      (await lookUpTrend(services.db, id)).map((earlier) => sweepFor(services, viewer, earlier)),
  };
}

export async function findSweep(
  services: VerdictServices,
  caller: Caller,
  id: string,
): Promise<SweepView | null> {
  const sweep = await findSweepRow(services.db, caller, id);
  return sweep && sweepFor(services, caller, sweep);
}

/** An ended sweep as its customer sees it, without the trend. */
export async function maskedReport(
  services: VerdictServices,
  sweep: Sweep,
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
        similarFeatured: similarFeaturedId(services.library, episode),
        runs: await verdicts(),
      })),
    ),
    notRun: notRunFor(CUSTOMER, sweep),
    trend: [],
  };
}
