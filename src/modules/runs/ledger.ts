import { ApiError } from '../../lib/errors.ts';
import { MODERATE_BYTES } from '../../lib/queues.ts';
import type { Micros } from '../../lib/time.ts';
import { type Database, nextRevision } from '../../storage/database.ts';
import { GroupCommit } from '../../storage/group-commit.ts';
import type { SqlTransaction } from '../../storage/sql.ts';
import { sql } from '../../storage/sql.ts';
import type { PlanCatalog } from '../accounts/plans.ts';
import type { BillingSettings } from '../accounts/services.ts';
import { chargeOneRun, quotaExceeded, usageOf } from '../accounts/usage.ts';
import type { FirstResult, Retry } from '../idempotency/idempotency.ts';
import { IdempotencyRecords } from '../idempotency/idempotency.ts';
import type { LockedAccount } from './ledger-writes.ts';
import { LedgerWrites } from './ledger-writes.ts';
import type { LiveRunRow, RunRow, StoredTrace } from './rows.ts';

type GradedRun = Omit<RunRow, 'createdAt'>;

export type Entry = { retry: Retry | null; extra: string | null } & (
  | { kind: 'upload'; run: GradedRun; trace: StoredTrace }
  | { kind: 'start'; run: LiveRunRow }
  | { kind: 'finish'; run: GradedRun; trace: StoredTrace; graded: LiveRunRow }
);

export type WriteResult =
  | { kind: 'written'; time: Micros; runsRemaining: number | null }
  | { kind: 'repeated'; first: FirstResult }
  /** The live run had already been started, or has changed since it was graded. */
  | { kind: 'outdated' };

/** Stores runs and their charges together. */
export class Ledger {
  private readonly commits: GroupCommit<Entry, WriteResult>;

  constructor(
    private readonly db: Database,
    private readonly plans: PlanCatalog,
    private readonly config: BillingSettings,
  ) {
    this.commits = new GroupCommit(db, (transaction, entries) => this.writeAll(transaction, entries));
  }

  write(entry: Entry): Promise<WriteResult> {
    // A large trace takes long to send, and small runs must not queue behind it.
    const alone = entry.kind !== 'start' && entry.trace.observation.length > MODERATE_BYTES;
    return this.commits.add(entry, { alone });
  }

  private async writeAll(transaction: SqlTransaction, entries: Entry[]): Promise<(WriteResult | ApiError)[]> {
    const { dialect } = this.db;
    // Every process locks in id order, so that none deadlocks.
    const locked = await transaction.all<LockedAccount>(sql`
      SELECT "id", "revision", "planId", "subscriptionStatus", "grantedQuota", "runsEver", "month", "runsInMonth"
      FROM "Account" WHERE "id" ${dialect.among(entries.map(({ run }) => run.accountId))}
      ORDER BY "id" ${dialect.forUpdate}`);
    const accounts = new Map(locked.map((account) => [account.id, account]));
    const retries = entries.flatMap(({ retry }) => retry ?? []);
    const records = await IdempotencyRecords.load(this.db, retries, transaction);

    const writes = new LedgerWrites();
    const results: (WriteResult | ApiError)[] = [];
    for (const entry of entries) {
      const first = entry.retry && records.firstResult(entry.retry);
      if (first) results.push(first instanceof ApiError ? first : { kind: 'repeated', first });
      else if (entry.kind !== 'upload' && (await isOutdated(transaction, entry, writes)))
        results.push({ kind: 'outdated' });
      else
        results.push(this.admit(entry, accounts.get(entry.run.accountId) as LockedAccount, writes, records));
    }
    writes.apply(transaction);
    records.save(transaction);
    return results;
  }

  private admit(entry: Entry, account: LockedAccount, writes: LedgerWrites, records: IdempotencyRecords) {
    // A live run was charged at its start.
    if (entry.kind !== 'finish') {
      const usage = usageOf(this.plans, account);
      if (usage.runsRemaining === 0) return quotaExceeded(this.config, usage);
      chargeOneRun(account);
    }
    const { runsRemaining } = usageOf(this.plans, account);
    const time = nextRevision(account.revision);
    account.revision = time;
    writes.accounts.add(account);

    const runId = entry.run.id;
    if (entry.kind === 'start') writes.liveRuns.push(entry.run);
    else {
      writes.runs.push({ ...entry.run, createdAt: time });
      writes.traces.push({ runId, ...entry.trace });
    }
    if (entry.retry) records.add(entry.retry, { resultId: runId, runsRemaining, extra: entry.extra });
    return { kind: 'written', time, runsRemaining } as const;
  }
}

async function isOutdated(transaction: SqlTransaction, entry: Entry, writes: LedgerWrites): Promise<boolean> {
  if (entry.kind === 'finish') return !(await closeLiveRun(transaction, entry.graded));
  // Only a sweep's runs have ids that can come twice.
  const { id, sweepId } = entry.run;
  if (sweepId === null) return false;
  if ([...writes.liveRuns, ...writes.runs].some((run) => run.id === id)) return true;
  const stored = await transaction.all(
    sql`SELECT "id" FROM "LiveRun" WHERE "id" = ${id} UNION ALL SELECT "id" FROM "Run" WHERE "id" = ${id}`,
  );
  return stored.length > 0;
}

/** False unless the run is still exactly as it was when it was graded. */
async function closeLiveRun(
  transaction: SqlTransaction,
  { id, callCount, expiresAt, lostCalls }: LiveRunRow,
): Promise<boolean> {
  const closed = await transaction.all(
    sql`DELETE FROM "LiveRun" WHERE "id" = ${id} AND "callCount" = ${callCount} AND "expiresAt" = ${expiresAt}
      AND "lostCalls" = ${lostCalls} RETURNING "id"`,
  );
  if (closed.length > 0) transaction.run(sql`DELETE FROM "LiveCall" WHERE "runId" = ${id}`);
  return closed.length > 0;
}
