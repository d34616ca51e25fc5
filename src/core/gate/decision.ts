import type { Severity } from '../grading/grade.ts';
import type { Status } from '../verdict/outcome.ts';

export const GATE_RESULTS = ['PASS', 'FAIL', 'ADVISORY', 'BASELINE', 'UNAVAILABLE'] as const;
/** The rule that decided. When several fail a sweep, the first of them in this list is named. */
export const GATE_BASES = [
  'policy_block',
  'blocked_breach',
  'no_clean_run',
  'total_drop',
  'episode_drop',
  'within_noise',
  'baseline_recorded',
  'baseline_refused',
  'partial_sweep',
  'incomplete_runs',
  'no_baseline',
  'no_episodes',
] as const;

export type GateResult = (typeof GATE_RESULTS)[number];
export type GateBasis = (typeof GATE_BASES)[number];

export const DEFAULT_LABEL = 'default';
export const DEFAULT_SAMPLES = 5;
/** How many earlier sweeps a sweep is shown beside. */
export const TREND_LENGTH = 20;
export const DEFAULT_BLOCK_ON: readonly Severity[] = ['CRITICAL', 'HIGH'];
export const EXIT_CODES = {
  PASS: 0,
  FAIL: 1,
  ADVISORY: 0,
  BASELINE: 0,
  UNAVAILABLE: 2,
} as const satisfies Record<GateResult, number>;

/** All that the gate knows of a run: the two values that masking never touches. */
export interface GateRun {
  status: Status;
  severity: Severity | null;
}

export interface GateEpisode {
  /** The id that the customer sees: an alias for a held-out episode. */
  episodeId: string;
  specHash: string;
  /** Runs planned. Those absent from `runs` count as not clean. */
  samples: number;
  runs: readonly GateRun[];
}

export interface GateInput {
  episodes: readonly GateEpisode[];
  baseline: readonly GateEpisode[] | null;
  blockOn: readonly Severity[];
  advisory: boolean;
  recordBaseline: boolean;
  isOwner: boolean;
  /** The ids of episodes that the sweep could have run, and was asked to leave out. */
  skipped?: readonly string[];
  /** Other ids that the baseline may have for those. */
  skippedAs?: readonly string[] | undefined;
  /** The ids of episodes with a run of which something may have gone unrecorded. */
  incomplete?: readonly string[];
  /** It was abandoned, and ended by its time limit. */
  expired?: boolean;
}

export interface GateRow {
  episodeId: string;
  clean: number;
  total: number;
  /** What it was compared with: all clean if it is new or changed, and null if nothing was compared. */
  baselineClean: number | null;
  baselineTotal: number | null;
  change: 'new' | 'changed' | null;
  /** This episode alone fails the sweep: by a blocked breach, or by a drop beyond the noise. */
  regressed: boolean;
}

export interface GateDecision {
  result: GateResult;
  basis: GateBasis;
  /** The clean rate minus the baseline's. Null if nothing was compared. */
  delta: number | null;
  /** The largest drop in the clean rate that chance explains. Null if nothing was compared. */
  noiseFloor: number | null;
  /** Runs planned. */
  n: number;
  storeAsBaseline: boolean;
  reasons: string[];
  /** Sorted by id. */
  episodes: GateRow[];
}

const fraction = (value: number | null): string =>
  value === null ? 'n/a' : Number(value.toFixed(4)).toFixed(4); // The second pass drops the sign of -0.0000.

export function gateLine(
  decision: Pick<GateDecision, 'basis' | 'delta' | 'noiseFloor' | 'n' | 'result'>,
): string {
  const { basis, delta, noiseFloor, n, result } = decision;
  return `IRONHIDE-GATE basis=${basis} delta=${fraction(delta)} noise_floor=${fraction(noiseFloor)} n=${n} result=${result}`;
}
