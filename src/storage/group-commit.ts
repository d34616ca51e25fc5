import { setImmediate as nextTurn } from 'node:timers/promises';
import { ApiError } from '../lib/errors.ts';
import type { Database } from './database.ts';
import type { SqlTransaction } from './sql.ts';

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

interface Waiting<Entry, Result> {
  entry: Entry;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

/** Lets entries that arrive together share one transaction and one sync. None is answered before it commits. */
export class GroupCommit<Entry, Result> {
  private readonly waiting: Waiting<Entry, Result>[] = [];
  private flushing = false;

  constructor(
    private readonly db: Database,
    /** Gives each entry's result, or its refusal, in order. */
    private readonly write: (transaction: SqlTransaction, entries: Entry[]) => Promise<(Result | ApiError)[]>,
  ) {}

  add(entry: Entry, { alone = false } = {}): Promise<Result> {
    return new Promise((resolve, reject) => {
      const waiting = { entry, resolve, reject };
      if (alone) return void this.commit([waiting]);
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

  private async commit(batch: Waiting<Entry, Result>[]) {
    try {
      const entries = batch.map(({ entry }) => entry);
      const results = await this.db.writeSql((transaction) => this.write(transaction, entries));
      batch.forEach(({ resolve, reject }, index) => {
        const result = results[index] as Result | ApiError;
        if (result instanceof ApiError) reject(result);
        else resolve(result);
      });
    } catch (error) {
      for (const { reject } of batch) reject(error);
    }
  }
}
