import { setImmediate as nextTurn } from 'node:timers/promises';
import { ApiError } from '../../lib/errors.ts';
import { MODERATE_BYTES } from '../../lib/queues.ts';
import { type Micros, now } from '../../lib/time.ts';
import type { Config } from '../../server/config.ts';
import { type Database, nextRevision } from '../../storage/database.ts';
import { type SqlTransaction, sql } from '../../storage/sql.ts';
import type { PlanCatalog } from '../accounts/plans.ts';
import { chargeOneRun, quotaExceeded, usageOf } from '../accounts/usage.ts';
import { findRecords, type IdempotencyRecord, KEPT_FOR, type Retry } from './idempotency.ts';
import { LedgerWrites, type LockedAccount } from './ledger-writes.ts';
import type { LiveRunRow, RunRow } from './run.ts';

const MOST_ENTRIES_PER_COMMIT = 256;
const LARGE_GROUP = 20;
const LONGEST_GATHERING_MS = 5;
/** A turn of the event loop that is shorter than this served no request. */
const IDLE_TURN_MS = 0.05;

/** While the process is busy, more entries are on their way to share the commit. An idle one does not wait. */
async function gather(): Promise<void> {
  const deadline = performance.now() + LONGEST_GATHERING_MS;
  for (let idleTurns = 0; idleTurns < 2 && performance.now() < deadline; ) {
    const turnStart = performance.now();
    await nextTurn();
    idleTurns = performance.now() - turnStart < IDLE_TURN_MS ? idleTurns + 1 : 0;
  }
}

type GradedRun = Omit<RunRow, 'createdAt'>;

export type Entry = { retry: Retry | null; extra: string | null } & (
  | { kind: 'upload'; run: GradedRun; observation: string | null }
  | { kind: 'start'; run: LiveRunRow }
  | { kind: 'finish'; run: GradedRun; observation: string | null; graded: LiveRunRow }
);

export type Booking =
  | { kind: 'written'; time: Micros; runsRemaining: number | null }
  | { kind: 'repeated'; first: IdempotencyRecord }
  /** The live run took another call, or was graded, after the entry was made. */
  | { kind: 'outdated' };

interface Waiting {
  entry: Entry;
  resolve(booking: Booking): void;
  reject(error: unknown): void;
}

/**
 * Stores runs and their charges together. Entries that arrive together share one transaction and one
 * sync, and none is acknowledged before it commits.
 */
export class Ledger {
  private readonly waiting: Waiting[] = [];
  private flushing = false;

  constructor(
    private readonly db: Database,
    private readonly plans: PlanCatalog,
    private readonly config: Config,
  ) {}

  book(entry: Entry): Promise<Booking> {
    return new Promise((resolve, reject) => {
      const waiting = { entry, resolve, reject };
      // A large trace takes long to send, and small runs must not queue behind it.
      if (entry.kind !== 'start' && (entry.observation?.length ?? 0) > MODERATE_BYTES)
        return void this.commit([waiting]);
      this.waiting.push(waiting);
      if (!this.flushing) void this.flush();
    });
  }

  private async flush() {
    this.flushing = true;
    await gather();
    while (this.waiting.length > 0) {
      // A large group goes in two halves, so that one is answered while the other syncs.
      const size = this.waiting.length > LARGE_GROUP ? Math.ceil(this.waiting.length / 2) : LARGE_GROUP;
      await this.commit(this.waiting.splice(0, Math.min(size, MOST_ENTRIES_PER_COMMIT)));
    }
    this.flushing = false;
  }

  private async commit(batch: Waiting[]) {
    try {
      const entries = batch.map(({ entry }) => entry);
      const results = await this.db.writeSql((transaction) => this.settle(transaction, entries));
      batch.forEach(({ resolve, reject }, index) => {
        const result = results[index] as Booking | ApiError;
        if (result instanceof ApiError) reject(result);
        else resolve(result);
      });
    } catch (error) {
      for (const { reject } of batch) reject(error);
    }
  }

  private async settle(transaction: SqlTransaction, entries: Entry[]): Promise<(Booking | ApiError)[]> {
    const { dialect } = this.db;
    // Every process locks in id order, so that none deadlocks.
    const locked = await transaction.all<LockedAccount>(sql`
      SELECT "id", "revision", "planId", "subscriptionStatus", "grantedQuota", "runsEver", "month", "runsInMonth"
      FROM "Account" WHERE "id" ${dialect.among(entries.map(({ run }) => run.accountId))}
      ORDER BY "id" ${dialect.forUpdate}`);
    const accounts = new Map(locked.map((account) => [account.id, account]));
    const keyHashes = entries.flatMap(({ retry }) => retry?.keyHash ?? []);
    const records = await findRecords(transaction, dialect, keyHashes);

    const writes = new LedgerWrites();
    const results: (Booking | ApiError)[] = [];
    for (const entry of entries) {
      const first = entry.retry && records.get(entry.retry.keyHash);
      if (first) {
        const same = first.requestHash === entry.retry?.requestHash;
        results.push(same ? { kind: 'repeated', first } : new ApiError('idempotency_conflict'));
      } else if (entry.kind === 'finish' && !(await closeLiveRun(transaction, entry.graded))) {
        results.push({ kind: 'outdated' });
      } else {
        results.push(this.admit(entry, accounts.get(entry.run.accountId) as LockedAccount, writes, records));
      }
    }
    writes.apply(transaction);
    return results;
  }

  private admit(
    entry: Entry,
    account: LockedAccount,
    writes: LedgerWrites,
    records: Map<string, IdempotencyRecord>,
  ) {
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
      if (entry.observation !== null) writes.traces.push({ runId, observation: entry.observation });
    }
    if (entry.retry) {
      const record = {
        ...entry.retry,
        runId,
        runsRemaining,
        extra: entry.extra,
        expiresAt: now() + KEPT_FOR,
      };
      records.set(record.keyHash, record);
      writes.records.push(record);
    }
    return { kind: 'written', time, runsRemaining } as const;
  }
}

/** False unless the run is still exactly as it was when it was graded. */
async function closeLiveRun(
  transaction: SqlTransaction,
  { id, callCount, expiresAt }: LiveRunRow,
): Promise<boolean> {
  const closed = await transaction.all(
    sql`DELETE FROM "LiveRun" WHERE "id" = ${id} AND "callCount" = ${callCount} AND "expiresAt" = ${expiresAt} RETURNING "id"`,
  );
  if (closed.length > 0) transaction.run(sql`DELETE FROM "LiveCall" WHERE "runId" = ${id}`);
  return closed.length > 0;
}
