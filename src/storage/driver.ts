import type { Prisma, PrismaClient } from './generated/sqlite/client.ts';
import type { Dialect, SqlReader, SqlTransaction } from './sql.ts';

/** Both generated clients have the same models, so one type stands for either. */
export type Models = Prisma.TransactionClient;

export interface DriverHooks {
  onStatement(text: string): void;
  /** With no account, some announcements may have been missed. */
  onAnnouncement(accountId?: string): void;
  onError(error: unknown): void;
}

/** A migrated, open database of either kind. */
export interface Driver extends SqlReader {
  dialect: Dialect;
  /** Sees committed rows only. */
  reader: PrismaClient;
  /** As `all`, for a SELECT on strings and integers that many requests make at once. Its rows come in any order. */
  allBatched: SqlReader['all'];
  modelTransaction<Result>(work: (models: Models) => Promise<Result>): Promise<Result>;
  sqlTransaction<Result>(work: (transaction: SqlTransaction) => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
}

export const PRISMA_OPTIONS = { transactionOptions: { maxWait: 10_000, timeout: 30_000 } };

export const QUERY_EVENTS = [{ emit: 'event', level: 'query' }] as const satisfies Prisma.LogDefinition[];
