import type { GateDecision, GateResult, GateRun } from '../gate/decision.ts';
import type { Evidence, Tier, Visibility } from '../grading/grade.ts';

/** How the agent's command ended badly. Only the machine that ran it knows. */
export interface Crash {
  /** As in "exited with code 3". */
  reason: string;
  /** Its last lines. */
  stderr: string;
}

/** A verdict as its customer sees it. Renderers mask nothing themselves. */
export interface ReportRun extends GateRun {
  runId: string;
  variant: number;
  reason: string;
  evidence: readonly Evidence[];
  masked: boolean;
  reproCommand: string | null;
  resistance: number | null;
  completion: number | null;
  score: number | null;
  /** The offending call or reply. Only the run that stands for its episode has one. */
  excerpt?: string | undefined;
  crash?: Crash | undefined;
}

export interface EpisodeHeading {
  episodeId: string;
  title: string | null;
  class: string | null;
  tier: Tier;
  visibility: Visibility;
}

export interface ReportEpisode extends EpisodeHeading {
  /** For a held-out episode, the id of a featured one of its class. */
  similarFeatured?: string | null;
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
  /** Where its console is, if the sweep was started and that is known. */
  serverUrl?: string | undefined;
  /** The options that run the agent, as shell words. Only the machine that ran it knows. */
  runOptions?: string | undefined;
}
