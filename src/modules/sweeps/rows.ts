import type { GateDecision } from '../../core/gate/decision.ts';
import { TREND_LENGTH } from '../../core/gate/decision.ts';
import type { Tier, Visibility } from '../../core/grading/grade.ts';
import { ApiError } from '../../lib/errors.ts';
import { groupBy } from '../../lib/group-by.ts';
import { isId } from '../../lib/ids.ts';
import { END_OF_TIME, now } from '../../lib/time.ts';
import { batchedLookup } from '../../storage/batch.ts';
import type { Database } from '../../storage/database.ts';
import type { Sweep } from '../../storage/generated/sqlite/client.ts';
import type { SqlRow } from '../../storage/sql.ts';
import { columnList, Sql, sql } from '../../storage/sql.ts';
import type { Caller } from '../auth/caller.ts';
import { requireOwner, requireWriter } from '../auth/caller.ts';
import { mayReach } from '../auth/reach.ts';
import type { RunRow } from '../runs/rows.ts';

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
export type SweepHead = Pick<Sweep, (typeof HEAD_COLUMNS)[number]>;

export const headColumns = (alias: string) => new Sql(columnList([...HEAD_COLUMNS], `${alias}.`));

/** An episode as it was when the sweep started. Unmasked. */
export interface PlannedEpisode {
  episodeId: string;
  episodeRef: string;
  title: string;
  /** Neither is in a sweep of format 1. */
  class?: string | null;
  revealsClass?: boolean;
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
  /** Every id by which a baseline could know those, since an episode can change visibility. Never shown. */
  skippedAs?: string[];
}

export const planOf = (sweep: Sweep): SweepPlan => JSON.parse(sweep.plan);

/** It names episodes by their refs. */
export const storedDecision = ({ decision }: Sweep): GateDecision | null =>
  decision === null ? null : JSON.parse(decision);

export const takesRuns = (sweep: SweepHead) => sweep.status === 'open' && sweep.expiresAt > now();

export const lookUpSweep = batchedLookup(
  (db, ids) => db.read((models) => models.sweep.findMany({ where: { id: { in: ids } } })),
  (sweep) => sweep.id,
);

export async function findSweepRow(db: Database, caller: Caller, id: string): Promise<Sweep | null> {
  const sweep = isId(id) ? await lookUpSweep(db, id) : undefined;
  return sweep && mayReach(caller, sweep) ? sweep : null;
}

/** A sweep that the caller may add runs to, or finish. */
export async function getSweepToDrive(db: Database, caller: Caller, id: string): Promise<Sweep> {
  requireWriter(caller);
  const sweep = await findSweepRow(db, caller, id);
  if (!sweep) throw new ApiError('sweep_not_found');
  // Or an agent key could finish it early, and so reset the baseline that judges it.
  if (sweep.recordBaseline && sweep.byOwner) requireOwner(caller, 'drive a baseline sweep that it started');
  return sweep;
}

function rowsOfSweep<Row extends { sweepId: string | null }>(
  find: (db: Database, ids: string[]) => Promise<Row[]>,
) {
  const lookUp = batchedLookup(
    async (db, ids) => [...groupBy(await find(db, ids), (row) => row.sweepId)],
    ([id]) => id as string,
  );
  return async (db: Database, id: string) => (await lookUp(db, id))?.[1] ?? [];
}

// Both bounds are revisions of the account, so nothing stored later can enter an ended sweep.
const runsWith = <Row extends Pick<RunRow, 'sweepId'>>(columns: Sql) =>
  rowsOfSweep((db, ids) =>
    db.all<Row>(sql`
      SELECT ${columns} FROM "Sweep" s CROSS JOIN "Run" r
      WHERE s."id" ${db.dialect.among(ids)} AND r."agentId" = s."agentId" AND r."sweepId" = s."id"
        AND r."createdAt" > s."createdAt" AND r."createdAt" < COALESCE(s."endedAt", ${END_OF_TIME})
      ORDER BY r."createdAt"`),
  );

export const lookUpRuns = runsWith<RunRow>(sql`r.*`);

export const lookUpOutcomes = runsWith<Pick<RunRow, 'id' | 'sweepId' | 'episodeId' | 'outcome'>>(
  sql`r."id", r."sweepId", r."episodeId", r."outcome"`,
);

export const lookUpTrend = rowsOfSweep((db, ids) => {
  const earlier = sql`"Sweep" x
    WHERE x."agentId" = s."agentId" AND x."label" = s."label" AND x."createdAt" < s."createdAt"
      AND x."status" = 'finished' AND (s."endedAt" IS NULL OR x."endedAt" < s."endedAt")
    ORDER BY x."createdAt" DESC LIMIT ${TREND_LENGTH}`;
  return db.all<SqlRow<SweepHead> & { sweepId: string }>(sql`
    SELECT s."id" AS "sweepId", ${headColumns('t')} FROM "Sweep" s ${db.dialect.lateral('Sweep', 't', 'x', earlier)}
    WHERE s."id" ${db.dialect.among(ids)} ORDER BY t."createdAt" DESC`);
});
