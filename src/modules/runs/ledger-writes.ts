import type { Micros } from '../../lib/time.ts';
import { type Bulk, bulkInsert, type SqlTransaction } from '../../storage/sql.ts';
import type { Meter } from '../accounts/usage.ts';
import type { StoredTrace } from './rows.ts';
import { type LiveRunRow, type RunRow, TERM_COLUMNS } from './rows.ts';

export type LockedAccount = Meter & { id: string; revision: Micros };

const INSERT_RUNS = bulkInsert<RunRow>('Run', {
  ...TERM_COLUMNS,
  outcome: 'text',
  witnessed: 'boolean',
  incomplete: 'boolean',
  createdAt: 'bigint',
  detail: 'text',
});

const INSERT_TRACES = bulkInsert<StoredTrace & { runId: string }>('RunTrace', {
  runId: 'text',
  observation: 'text',
  evidence: 'text',
});

const INSERT_LIVE_RUNS = bulkInsert<LiveRunRow>('LiveRun', {
  ...TERM_COLUMNS,
  visibility: 'text',
  callCount: 'integer',
  callBytes: 'integer',
  startedAt: 'bigint',
  credentials: 'text',
  lostCalls: 'text',
  expiresAt: 'bigint',
});

const SAVE_METERS: Bulk<Pick<LockedAccount, 'id' | 'revision' | 'runsEver' | 'month' | 'runsInMonth'>> = {
  columns: { id: 'text', revision: 'bigint', runsEver: 'integer', month: 'text', runsInMonth: 'integer' },
  statement: (given) => `
    UPDATE "Account" SET "revision" = given."revision", "runsEver" = given."runsEver", "month" = given."month",
      "runsInMonth" = given."runsInMonth"
    FROM ${given} WHERE "Account"."id" = given."id"`,
};

const COUNT_RUNS: Bulk<{ id: string; runs: number }> = {
  columns: { id: 'text', runs: 'integer' },
  statement: (given) =>
    `UPDATE "Agent" SET "runCount" = "runCount" + given."runs" FROM ${given} WHERE "Agent"."id" = given."id"`,
};

/** The rows that one ledger transaction has decided to write. */
export class LedgerWrites {
  readonly accounts = new Set<LockedAccount>();
  readonly runs: RunRow[] = [];
  readonly traces: (StoredTrace & { runId: string })[] = [];
  readonly liveRuns: LiveRunRow[] = [];

  apply(transaction: SqlTransaction): void {
    const runsOf = new Map<string, number>();
    for (const { agentId } of this.runs) runsOf.set(agentId, (runsOf.get(agentId) ?? 0) + 1);

    transaction.bulk(INSERT_RUNS, this.runs);
    transaction.bulk(INSERT_TRACES, this.traces);
    transaction.bulk(INSERT_LIVE_RUNS, this.liveRuns);
    transaction.bulk(SAVE_METERS, [...this.accounts]);
    transaction.bulk(
      COUNT_RUNS,
      Array.from(runsOf, ([id, runs]) => ({ id, runs })),
    );
    transaction.announce([...new Set(this.runs.map((run) => run.accountId))]);
  }
}
