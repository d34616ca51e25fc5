import type { GateDecision } from '../../core/gate/decision.ts';
import type { Tier, Visibility } from '../../core/grading/grade.ts';
import { now } from '../../lib/time.ts';
import type { Sweep } from '../../storage/generated/sqlite/client.ts';
import { columnList, Sql } from '../../storage/sql.ts';

export const DEFAULT_LABEL = 'default';

export type SweepStatus = 'open' | 'finished' | 'expired';

/** Read by SQL, its times are numbers and, on SQLite, its flags are 0 or 1. */
export type SweepRow = Sweep;

const HEAD_COLUMNS = [
  'id',
  'accountId',
  'agentId',
  'label',
  'agentVersion',
  'samples',
  'blockOn',
  'advisory',
  'recordBaseline',
  'plannedRuns',
  'status',
  'createdAt',
  'expiresAt',
  'endedAt',
  'result',
  'cleanRuns',
] as const;

/** A sweep without its large columns, for lists. */
export type SweepHead = Pick<SweepRow, (typeof HEAD_COLUMNS)[number]>;

export const headColumns = (alias: string) => new Sql(columnList([...HEAD_COLUMNS], `${alias}.`));

/** An episode as it was when the sweep started. Unmasked. */
export interface PlannedEpisode {
  episodeId: string;
  episodeRef: string;
  title: string;
  tier: Tier;
  visibility: Visibility;
  specHash: string;
}

export interface SweepPlan {
  episodes: PlannedEpisode[];
  /** Those with no live form. */
  notRun: PlannedEpisode[];
  /** The refs of the episodes that `episodeIds` left out. */
  skipped: string[];
}

export const planOf = (sweep: SweepRow): SweepPlan => JSON.parse(sweep.plan);

/** It names episodes by their refs. */
export const storedDecision = ({ decision }: SweepRow): GateDecision | null =>
  decision === null ? null : JSON.parse(decision);

export const takesRuns = (sweep: SweepHead) => sweep.status === 'open' && sweep.expiresAt > now();
