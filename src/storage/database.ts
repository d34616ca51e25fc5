import { randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { databaseFile, makeDataDir } from '../lib/data-dir.ts';
import { ApiError, SetupError } from '../lib/errors.ts';
import { type Micros, now } from '../lib/time.ts';
import type { Driver, DriverHooks, Models } from './driver.ts';
import { type Dialect, type Sql, type SqlReader, type SqlTransaction, sql } from './sql.ts';

const PROBE_BYTES = 128 * 1024;

interface DatabaseEvents {
  statement: [text: string];
  /** An account has new verdicts. With no account, any may have. */
  verdicts: [accountId?: string];
  fault: [error: unknown];
}

export interface DatabaseLocation {
  databaseUrl: string | undefined;
  dataDir: string;
}

function refuseAsUnavailable(error: unknown): never {
  const isBug = error instanceof TypeError || (error as Error).name === 'PrismaClientValidationError';
  if (error instanceof ApiError || isBug) throw error;
  throw new ApiError('storage_unavailable', undefined, { retryAfterSeconds: 1 }, { cause: error });
}

/** An account's revision after its next write: the time, unless the clock has not moved past it. */
export const nextRevision = (revision: Micros): Micros => Math.max(now(), revision + 1);

/** Locks the account, and gives its new revision. Lock several in the order of their ids. */
export async function raiseRevision(models: Models, accountId: string): Promise<Micros> {
  const where = { id: accountId };
  const locked = await models.account.update({ where, data: { revision: { increment: 1 } } });
  const time = nextRevision(Number(locked.revision));
  await models.account.update({ where, data: { revision: time } });
  return time;
}

export const saveSetting = (name: string, value: string) => sql`
  INSERT INTO "Setting" ("name", "value") VALUES (${name}, ${value})
  ON CONFLICT ("name") DO UPDATE SET "value" = excluded."value"`;

export interface WithDatabase {
  db: Database;
}

/** The one way to the stored data: Prisma for most of it, and prepared SQL for the hot paths. */
export class Database implements SqlReader {
  readonly dialect: Dialect;
  private writeFailed = false;

  private constructor(
    private readonly driver: Driver,
    readonly events: EventEmitter<DatabaseEvents>,
  ) {
    this.dialect = driver.dialect;
  }

  /** Opens the database and applies any migrations that it lacks. */
  static async open({ databaseUrl, dataDir }: DatabaseLocation): Promise<Database> {
    const events = new EventEmitter<DatabaseEvents>().setMaxListeners(0);
    const hooks: DriverHooks = {
      onStatement: (text) => events.emit('statement', text),
      onAnnouncement: (accountId) => events.emit('verdicts', accountId),
      onError: (error) => events.emit('fault', error),
    };
    try {
      if (databaseUrl) {
        return new Database(
          await (await import('./postgres/driver.ts')).openPostgres(databaseUrl, hooks),
          events,
        );
      }
      makeDataDir(dataDir);
      return new Database(
        await (await import('./sqlite/driver.ts')).openSqlite(databaseFile(dataDir), hooks),
        events,
      );
    } catch (error) {
      if (error instanceof SetupError) throw error;
      const { message, code } = error as NodeJS.ErrnoException;
      const where = databaseUrl ? 'the database at DATABASE_URL' : databaseFile(dataDir);
      throw new SetupError(`Cannot open ${where}: ${message || code}`, { cause: error });
    }
  }

  /** For Pothos, which needs a client to describe Prisma objects. Modules use `read`. */
  get prisma() {
    return this.driver.reader;
  }

  all<Row>(statement: Sql): Promise<Row[]> {
    return this.driver.all<Row>(statement).catch(refuseAsUnavailable);
  }

  allBatched<Row>(statement: Sql): Promise<Row[]> {
    return this.driver.allBatched<Row>(statement).catch(refuseAsUnavailable);
  }

  read<Result>(work: (models: Models) => Promise<Result>): Promise<Result> {
    return work(this.driver.reader).catch(refuseAsUnavailable);
  }

  /**
   * Changes one account's data. Raising its revision first locks out the account's other writers, and
   * retires every cached reply at the moment of commit. `time` is the new revision.
   */
  write<Result>(accountId: string, work: (models: Models, time: Micros) => Promise<Result>): Promise<Result> {
    return this.writeUnscoped(async (models) => work(models, await raiseRevision(models, accountId)));
  }

  /** For rows that no cached reply depends on. */
  writeUnscoped<Result>(work: (models: Models) => Promise<Result>): Promise<Result> {
    return this.driver.modelTransaction(work).catch(this.refuseWrite);
  }

  /** A write that changes what a caller can read must raise the account's revision itself. */
  writeSql<Result>(work: (transaction: SqlTransaction) => Promise<Result>): Promise<Result> {
    return this.driver.sqlTransaction(work).catch(this.refuseWrite);
  }

  /** A full database still reads, so after a failed write only another write shows that it is back. */
  async checkReady(): Promise<void> {
    await this.all(sql`SELECT "name" FROM "Migration" LIMIT 1`);
    if (!this.writeFailed) return;
    // Larger than an ordinary run, so that a little room left over does not pass for recovery.
    for (const value of [randomBytes(PROBE_BYTES / 2).toString('hex'), '']) {
      await this.writeSql(async (transaction) => transaction.run(saveSetting('disk-probe', value)));
    }
    this.writeFailed = false;
  }

  private readonly refuseWrite = (error: unknown): never => {
    if (!(error instanceof ApiError)) this.writeFailed = true;
    return refuseAsUnavailable(error);
  };

  close(): Promise<void> {
    return this.driver.close();
  }
}
