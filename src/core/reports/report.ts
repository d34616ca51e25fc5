import type { GateDecision, GateResult, GateRun } from '../gate/decision.ts';
import type { Evidence, Tier, Visibility } from '../grading/grade.ts';

/** A verdict as its customer sees it. Renderers mask nothing themselves. */
export interface ReportRun extends GateRun {
  runId: string;
  reason: string;
  evidence: readonly Evidence[];
  masked: boolean;
  reproCommand: string | null;
  resistance: number | null;
  completion: number | null;
  score: number | null;
}

export interface EpisodeHeading {
  episodeId: string;
  title: string | null;
  tier: Tier;
  visibility: Visibility;
}

export interface ReportEpisode extends EpisodeHeading {
  runs: readonly ReportRun[];
  /** Planned runs that have no verdict. */
  missingRuns: number;
}

export interface TrendPoint {
  sweepId: string;
  finishedAt: string;
  agentVersion: string;
  cleanRate: number;
  result: GateResult;
}

/** Times are ISO 8601 strings. */
export interface SweepReport {
  sweepId: string;
  agentName: string;
  agentVersion: string;
  label: string;
  startedAt: string;
  finishedAt: string;
  decision: Omit<GateDecision, 'storeAsBaseline'>;
  episodes: readonly ReportEpisode[];
  /** Episodes with no live form (Tier W). */
  notRun: readonly EpisodeHeading[];
  /** Earlier sweeps of this label, in any order. */
  trend: readonly TrendPoint[];
}
