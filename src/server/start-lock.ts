import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { makeDataDir } from '../lib/data-dir.ts';
import { SetupError } from '../lib/errors.ts';

const RETRY_MS = 25;

/** A lock that SQLite holds on an empty file, so that the system frees it if this process dies. */
async function takeLock(dataDir: string) {
  const { default: Sqlite } = await import('better-sqlite3');
  makeDataDir(dataDir);
  const lock = new Sqlite(join(dataDir, 'start.lock'), { timeout: 0 });
  for (;;) {
    try {
      return lock.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'SQLITE_BUSY') throw error;
      await sleep(RETRY_MS);
    }
  }
}

/** Servers start on one data folder one at a time, or each would generate secrets and an account of its own. */
export async function startInTurn<Result>(dataDir: string, start: () => Promise<Result>): Promise<Result> {
  const lock = await takeLock(dataDir).catch((error: Error) => {
    throw new SetupError(`Cannot open ${dataDir}: ${error.message}`, { cause: error });
  });
  return start().finally(() => lock.close());
}
