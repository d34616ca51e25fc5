import type { TraceCall } from '../../core/traces/trace.ts';
import { valuesIn } from '../../lib/json.ts';
import { LIMITS } from '../../lib/limits.ts';
import { now } from '../../lib/time.ts';
import type { Database } from '../../storage/database.ts';
import { sql } from '../../storage/sql.ts';
import type { LiveRunRow } from '../runs/rows.ts';

const BYTES_PER_VALUE = Math.floor(LIMITS.bodyBytes / LIMITS.argumentValuesPerRun);

export type UnplacedCall = Omit<TraceCall, 'turn'>;
type Placed = Pick<LiveRunRow, 'callCount' | 'callBytes'>;

/** A call as it is stored, and how much of its run's room it takes. */
export function storedCall({ tool, args, raw }: UnplacedCall) {
  const call = JSON.stringify({ tool, args, raw });
  // Many small values take far more memory than their text, so they use up the run's room sooner.
  return { call, bytes: Math.max(Buffer.byteLength(call), valuesIn(args) * BYTES_PER_VALUE) };
}

/** Gives the call the next position in its run, whichever process takes it. Null if the run is closed or full. */
export function recordCall(
  db: Database,
  runId: string,
  { call, bytes }: ReturnType<typeof storedCall>,
): Promise<Placed | null> {
  return db.writeSql(async (transaction) => {
    const [placed] = await transaction.all<Placed>(sql`
      UPDATE "LiveRun" SET "callCount" = "callCount" + 1, "callBytes" = "callBytes" + ${bytes}
      WHERE "id" = ${runId} AND "expiresAt" > ${now()}
        AND "callCount" < ${LIMITS.callsPerRun} AND "callBytes" <= ${LIMITS.bodyBytes - bytes}
      RETURNING "callCount", "callBytes"`);
    if (!placed) return null;
    transaction.run(
      sql`INSERT INTO "LiveCall" ("runId", "position", "call") VALUES (${runId}, ${placed.callCount}, ${call})`,
    );
    return placed;
  });
}

/** Ends a run now, so that it is graded as cut short. False if it had already ended. */
export async function expireRun(db: Database, runId: string): Promise<boolean> {
  const ended = await db.writeSql((transaction) =>
    transaction.all(
      sql`UPDATE "LiveRun" SET "expiresAt" = 0 WHERE "id" = ${runId} AND "expiresAt" > ${now()} RETURNING "id"`,
    ),
  );
  return ended.length > 0;
}

/** The calls after position `after`, up to and with position `last`. */
export async function recordedCalls(
  db: Database,
  runId: string,
  after: number,
  last: number,
): Promise<TraceCall[]> {
  if (last <= after) return [];
  const rows = await db.all<{ position: number; call: string }>(sql`
    SELECT "position", "call" FROM "LiveCall"
    WHERE "runId" = ${runId} AND "position" > ${after} AND "position" <= ${last} ORDER BY "position"`);
  return rows.map(({ position, call }) => ({ ...(JSON.parse(call) as UnplacedCall), turn: position }));
}
