import { ApiError, invalidField } from '../../lib/errors.ts';
import { sha256 } from '../../lib/ids.ts';
import { LIMITS } from '../../lib/limits.ts';
import type { Micros } from '../../lib/time.ts';
import { DAY, now } from '../../lib/time.ts';
import type { Database, WithDatabase } from '../../storage/database.ts';
import type { SqlReader, SqlTransaction } from '../../storage/sql.ts';
import { bulkInsert, sql } from '../../storage/sql.ts';
import type { Caller } from '../auth/caller.ts';

const KEPT_FOR: Micros = DAY;

/** What makes a request safe to repeat. */
export interface Retry {
  keyHash: string;
  requestHash: string;
}

/** What is kept of the first request, to answer its repeats. */
export interface FirstResult {
  resultId: string;
  runsRemaining: number | null;
  extra: string | null;
}

type IdempotencyRecord = Retry & FirstResult & { expiresAt: Micros };

/** A key belongs to the agent or owner that sent it, and so outlives a rotation of their API key. */
export const senderOf = (caller: Caller) => caller.agentId ?? caller.account?.id ?? caller.role;

export function retryOf(sender: string, key: string | null | undefined, request: unknown): Retry | null {
  if (key == null) return null;
  if (key.length < 1 || key.length > LIMITS.idempotencyKeyLength) {
    throw invalidField('idempotencyKey', `must be 1 to ${LIMITS.idempotencyKeyLength} characters`);
  }
  return { keyHash: sha256(`${sender} ${key}`), requestHash: sha256(JSON.stringify(request)) };
}

const SAVE_RECORDS = bulkInsert<IdempotencyRecord>(
  'IdempotencyRecord',
  {
    keyHash: 'text',
    requestHash: 'text',
    resultId: 'text',
    runsRemaining: 'integer',
    extra: 'text',
    expiresAt: 'bigint',
  },
  // Only an expired record that has not been cleared yet can be in the way.
  `ON CONFLICT ("keyHash") DO UPDATE SET "requestHash" = excluded."requestHash", "resultId" = excluded."resultId",
   "runsRemaining" = excluded."runsRemaining", "extra" = excluded."extra", "expiresAt" = excluded."expiresAt"`,
);

/** The records of some keys. To add to them, load them in a transaction that holds the account's lock. */
export class IdempotencyRecords {
  private readonly added: IdempotencyRecord[] = [];

  private constructor(private readonly byKey: Map<string, IdempotencyRecord>) {}

  static async load(db: Database, retries: Retry[], reader: SqlReader = db): Promise<IdempotencyRecords> {
    const keyHashes = retries.map(({ keyHash }) => keyHash);
    const stored =
      keyHashes.length === 0
        ? []
        : await reader.all<IdempotencyRecord>(
            sql`SELECT * FROM "IdempotencyRecord" WHERE "keyHash" ${db.dialect.among(keyHashes)}`,
          );
    const current = stored.filter(({ expiresAt }) => expiresAt > now());
    return new IdempotencyRecords(new Map(current.map((record) => [record.keyHash, record])));
  }

  /** Undefined if the key is new, and an error if it was first used with another request. */
  firstResult({ keyHash, requestHash }: Retry): FirstResult | ApiError | undefined {
    const record = this.byKey.get(keyHash);
    return record && record.requestHash !== requestHash ? new ApiError('idempotency_conflict') : record;
  }

  add(retry: Retry, result: FirstResult): void {
    const record = { ...retry, ...result, expiresAt: now() + KEPT_FOR };
    this.byKey.set(record.keyHash, record);
    this.added.push(record);
  }

  save(transaction: SqlTransaction): void {
    transaction.bulk(SAVE_RECORDS, this.added);
  }
}

export async function findFirstResult(db: Database, retry: Retry): Promise<FirstResult | undefined> {
  const first = (await IdempotencyRecords.load(db, [retry])).firstResult(retry);
  return first instanceof ApiError ? undefined : first;
}

/** Ties a key to the id of what its request will make. A repeat gets the id that the first one was given. */
export async function reserveId(db: Database, accountId: string, retry: Retry, id: string): Promise<string> {
  const first = await db.writeSql(async (transaction) => {
    transaction.run(sql`SELECT "id" FROM "Account" WHERE "id" = ${accountId} ${db.dialect.forUpdate}`);
    const records = await IdempotencyRecords.load(db, [retry], transaction);
    const found = records.firstResult(retry);
    if (!found) records.add(retry, { resultId: id, runsRemaining: null, extra: null });
    records.save(transaction);
    return found;
  });
  if (first instanceof ApiError) throw first;
  return first?.resultId ?? id;
}

export async function clearExpiredRecords({ db }: WithDatabase): Promise<void> {
  const expired = sql`SELECT "keyHash" FROM "IdempotencyRecord" WHERE "expiresAt" <= ${now()} LIMIT 5000`;
  if ((await db.all(expired)).length === 0) return;
  // The time is checked again because another process may have just reused the key.
  await db.writeSql(async (transaction) =>
    transaction.run(
      sql`DELETE FROM "IdempotencyRecord" WHERE "keyHash" IN (${expired}) AND "expiresAt" <= ${now()}`,
    ),
  );
}
