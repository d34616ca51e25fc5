import { sql } from '../../storage/sql.ts';
import type { RunRow, StoredTrace } from './rows.ts';
import type { RunServices } from './services.ts';

/** Loads what a run did once there is room in memory for it. A run of format 1 has a trace only in Tier C. */
export async function withStoredTrace<Result>(
  { db, grading }: Pick<RunServices, 'db' | 'grading'>,
  { id, accountId }: RunRow,
  onLoad: ((bytes: number) => void) | undefined,
  work: (stored: StoredTrace | undefined) => Promise<Result>,
): Promise<Result> {
  const [size] = await db.all<{ bytes: number }>(
    sql`SELECT octet_length("observation") AS "bytes" FROM "RunTrace" WHERE "runId" = ${id}`,
  );
  if (!size) return work(undefined);
  onLoad?.(size.bytes);
  return grading.loading.run(accountId, size.bytes, async () => {
    const [stored] = await db.all<StoredTrace>(
      sql`SELECT "observation", "evidence" FROM "RunTrace" WHERE "runId" = ${id}`,
    );
    return work(stored);
  });
}
