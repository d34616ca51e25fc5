import { invalidField } from '../../lib/errors.ts';
import { sha256 } from '../../lib/ids.ts';
import { LIMITS } from '../../lib/limits.ts';
import { DAY, type Micros, now } from '../../lib/time.ts';
import { bulkInsert, type Dialect, type SqlReader, sql } from '../../storage/sql.ts';
import type { Caller } from '../auth/caller.ts';

export const KEPT_FOR: Micros = DAY;

/** What makes a request safe to repeat. */
export interface Retry {
  keyHash: string;
  requestHash: string;
}

export interface IdempotencyRecord extends Retry {
  runId: string;
  runsRemaining: number | null;
  extra: string | null;
  expiresAt: Micros;
}

/** A key belongs to the agent or owner that sent it, and so outlives a rotation of their API key. */
export function retryOf(caller: Caller, key: string | null | undefined, request: unknown): Retry | null {
  if (key == null) return null;
  if (key.length < 1 || key.length > LIMITS.idempotencyKeyLength) {
    throw invalidField('idempotencyKey', `must be 1 to ${LIMITS.idempotencyKeyLength} characters`);
  }
  return {
    keyHash: sha256(`${caller.agentId ?? caller.account?.id ?? caller.role} ${key}`),
    requestHash: sha256(JSON.stringify(request)),
  };
}

export async function findRecords(reader: SqlReader, dialect: Dialect, keyHashes: string[]) {
  if (keyHashes.length === 0) return new Map<string, IdempotencyRecord>();
  const records = await reader.all<IdempotencyRecord>(sql`
    SELECT * FROM "IdempotencyRecord" WHERE "keyHash" ${dialect.among(keyHashes)}`);
  const time = now();
  return new Map(
    records.filter(({ expiresAt }) => expiresAt > time).map((record) => [record.keyHash, record]),
  );
}

export const SAVE_RECORDS = bulkInsert<IdempotencyRecord>(
  'IdempotencyRecord',
  {
    keyHash: 'text',
    requestHash: 'text',
    runId: 'text',
    runsRemaining: 'integer',
    extra: 'text',
    expiresAt: 'bigint',
  },
  // Only an expired record that has not been cleared yet can be in the way.
  `ON CONFLICT ("keyHash") DO UPDATE SET "requestHash" = excluded."requestHash", "runId" = excluded."runId",
   "runsRemaining" = excluded."runsRemaining", "extra" = excluded."extra", "expiresAt" = excluded."expiresAt"`,
);
