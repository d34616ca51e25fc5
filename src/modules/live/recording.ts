import type { TraceCall } from '../../core/traces/trace.ts';
import { ApiError } from '../../lib/errors.ts';
import { valuesIn } from '../../lib/json.ts';
import { LIMITS } from '../../lib/limits.ts';
import type { Micros } from '../../lib/time.ts';
import { now, tick } from '../../lib/time.ts';
import type { Database } from '../../storage/database.ts';
import { sql } from '../../storage/sql.ts';
import type { Retry } from '../idempotency/idempotency.ts';
import { IdempotencyRecords } from '../idempotency/idempotency.ts';
import type { LiveRunRow } from '../runs/rows.ts';
import type { LostCalls, RecordedCall } from './lost-calls.ts';
import { ONLY_UNKNOWN, withLostCalls } from './lost-calls.ts';

const BYTES_PER_VALUE = Math.floor(LIMITS.bodyBytes / LIMITS.argumentValuesPerRun);

export type UnplacedCall = Omit<TraceCall, 'turn'>;

/** A call as it is stored, and how much of its run's room it takes. */
export function storedCall({ tool, args, raw, userTurn }: UnplacedCall) {
  const call = JSON.stringify({ tool, args, raw, userTurn });
  // Many small values take far more memory than their text, so they use up the run's room sooner.
  return { call, bytes: Math.max(Buffer.byteLength(call), valuesIn(args) * BYTES_PER_VALUE) };
}

/** Where a call stands in its run. A repeat has the position of the first call with its key. */
export type Placement =
  { position: number; repeated: true } | { position: number; repeated: false; callBytes: number };

/** Gives the call the next position in its run, whichever process takes it. Null if the run is closed or full. */
export async function recordCall(
  db: Database,
  runId: string,
  { call, bytes }: ReturnType<typeof storedCall>,
  retry: Retry | null,
): Promise<Placement | null> {
  const placement = await db.writeSql(async (transaction): Promise<Placement | ApiError | null> => {
    if (retry) transaction.run(sql`SELECT "id" FROM "LiveRun" WHERE "id" = ${runId} ${db.dialect.forUpdate}`);
    const records = await IdempotencyRecords.load(db, retry ? [retry] : [], transaction);
    const first = retry && records.firstResult(retry);
    if (first instanceof ApiError) return first;
    if (first) {
      const position = Number(first.extra);
      // This makes up for any try between the two that was turned away.
      transaction.run(
        sql`UPDATE "LiveCall" SET "recordedAt" = ${tick()} WHERE "runId" = ${runId} AND "position" = ${position}`,
      );
      return { position, repeated: true };
    }

    const [placed] = await transaction.all<Pick<LiveRunRow, 'callCount' | 'callBytes'>>(sql`
      UPDATE "LiveRun" SET "callCount" = "callCount" + 1, "callBytes" = "callBytes" + ${bytes}
      WHERE "id" = ${runId} AND "expiresAt" > ${now()}
        AND "callCount" < ${LIMITS.callsPerRun} AND "callBytes" <= ${LIMITS.bodyBytes - bytes}
      RETURNING "callCount", "callBytes"`);
    if (!placed) return null;
    const { callCount: position, callBytes } = placed;
    transaction.run(sql`
      INSERT INTO "LiveCall" ("runId", "position", "call", "recordedAt") VALUES (${runId}, ${position}, ${call}, ${tick()})`);
    if (retry) records.add(retry, { resultId: runId, runsRemaining: null, extra: String(position) });
    records.save(transaction);
    return { position, repeated: false, callBytes };
  });
  if (placement instanceof ApiError) throw placement;
  return placement;
}

export function addLostCalls(db: Database, runId: string, calls: LostCalls): Promise<void> {
  return db.writeSql(async (transaction) => {
    const [run] = await transaction.all<Pick<LiveRunRow, 'lostCalls'>>(
      sql`SELECT "lostCalls" FROM "LiveRun" WHERE "id" = ${runId} ${db.dialect.forUpdate}`,
    );
    if (!run) return;
    transaction.run(
      sql`UPDATE "LiveRun" SET "lostCalls" = ${withLostCalls(run.lostCalls, calls)} WHERE "id" = ${runId}`,
    );
  });
}

export const loseCallsOfRunsStartedBy = (time: Micros) =>
  sql`UPDATE "LiveRun" SET "lostCalls" = ${ONLY_UNKNOWN} WHERE "startedAt" <= ${time}`;

/** Ends a run now, so that it is graded as cut short. False if it had already ended. */
export async function expireRun(db: Database, runId: string): Promise<boolean> {
  const ended = await db.writeSql((transaction) =>
    transaction.all(
      sql`UPDATE "LiveRun" SET "expiresAt" = 0 WHERE "id" = ${runId} AND "expiresAt" > ${now()} RETURNING "id"`,
    ),
  );
  return ended.length > 0;
}

/** The calls after position `after`, up to and with position `last`, as JSON. */
export async function storedCalls(db: Database, runId: string, after: number, last: number) {
  if (last <= after) return [];
  return db.all<{ position: number; call: string; recordedAt: Micros }>(sql`
    SELECT "position", "call", "recordedAt" FROM "LiveCall"
    WHERE "runId" = ${runId} AND "position" > ${after} AND "position" <= ${last} ORDER BY "position"`);
}

export async function recordedCalls(...range: Parameters<typeof storedCalls>): Promise<RecordedCall[]> {
  const rows = await storedCalls(...range);
  return rows.map(({ position, call, recordedAt }) => ({
    call: { ...(JSON.parse(call) as UnplacedCall), turn: position },
    recordedAt,
  }));
}
