import { ApiError } from '../../lib/errors.ts';
import { groupBy } from '../../lib/group-by.ts';
import { isId } from '../../lib/ids.ts';
import type { Services } from '../../server/services.ts';
import { batchedLookup } from '../../storage/batch.ts';
import type { Database } from '../../storage/database.ts';
import { type Sql, sql } from '../../storage/sql.ts';
import { type Caller, mayReach, requireOwner, requireWriter } from '../auth/caller.ts';
import type { RunRow } from '../runs/run.ts';
import { headColumns, type SweepHead, type SweepRow } from './sweep.ts';

export const TREND_LENGTH = 20;

function rowsOfSweep<Row extends { sweepId: string | null }>(find: (ids: string[]) => Promise<Row[]>) {
  const lookUp = batchedLookup(
    async (ids) => [...groupBy(await find(ids), (row) => row.sweepId)],
    ([id]) => id as string,
  );
  return async (id: string) => (await lookUp(id))?.[1] ?? [];
}

export function sweepLookups(db: Database) {
  const { dialect } = db;
  const earlier = sql`"Sweep" x
    WHERE x."agentId" = s."agentId" AND x."label" = s."label" AND x."createdAt" < s."createdAt"
      AND x."status" = 'finished' AND (s."endedAt" IS NULL OR x."endedAt" < s."endedAt")
    ORDER BY x."createdAt" DESC LIMIT ${TREND_LENGTH}`;
  // Both bounds are revisions of the account, so nothing stored later can enter an ended sweep.
  const runsWith = <Row extends Pick<RunRow, 'sweepId'>>(columns: Sql) =>
    rowsOfSweep((ids) =>
      db.all<Row>(sql`
        SELECT ${columns} FROM "Sweep" s CROSS JOIN "Run" r
        WHERE s."id" ${dialect.among(ids)} AND r."agentId" = s."agentId" AND r."sweepId" = s."id"
          AND r."createdAt" > s."createdAt" AND r."createdAt" < COALESCE(s."endedAt", ${Number.MAX_SAFE_INTEGER})
        ORDER BY r."createdAt"`),
    );
  return {
    row: batchedLookup(
      (ids) => db.all<SweepRow>(sql`SELECT * FROM "Sweep" WHERE "id" ${dialect.among(ids)}`),
      (sweep) => sweep.id,
    ),
    outcomes: runsWith<Pick<RunRow, 'id' | 'sweepId' | 'episodeId' | 'outcome'>>(
      sql`r."id", r."sweepId", r."episodeId", r."outcome"`,
    ),
    runs: runsWith<RunRow>(sql`r.*`),
    trend: rowsOfSweep((ids) =>
      db.all<SweepHead & { sweepId: string }>(sql`
        SELECT s."id" AS "sweepId", ${headColumns('t')} FROM "Sweep" s ${dialect.lateral('Sweep', 't', 'x', earlier)}
        WHERE s."id" ${dialect.among(ids)} ORDER BY t."createdAt" DESC`),
    ),
  };
}

export async function findSweep(services: Services, caller: Caller, id: string): Promise<SweepRow | null> {
  const sweep = isId(id) ? await services.lookUpSweep.row(id) : undefined;
  return sweep && mayReach(caller, sweep) ? sweep : null;
}

export async function getSweep(services: Services, caller: Caller, id: string): Promise<SweepRow> {
  const sweep = await findSweep(services, caller, id);
  if (!sweep) throw new ApiError('sweep_not_found');
  return sweep;
}

/** A sweep that the caller may add runs to, or finish. */
export async function getSweepToDrive(services: Services, caller: Caller, id: string): Promise<SweepRow> {
  requireWriter(caller);
  const sweep = await getSweep(services, caller, id);
  // Or an agent key could finish it early, and so reset the baseline that judges it.
  if (sweep.recordBaseline && sweep.byOwner) requireOwner(caller, 'drive a baseline sweep that it started');
  return sweep;
}
