import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { packagePath } from '../../lib/paths.ts';
import type { DriverHooks } from '../driver.ts';
import type { Bulk, Sql, SqlTransaction } from '../sql.ts';
import type { Answer, Order, Step } from './worker.ts';

function bulkStep<Row>({ columns, statement }: Bulk<Row>, rows: Row[]): Step {
  const names = Object.keys(columns) as (keyof Row & string)[];
  const given = `(SELECT ${names.map((name) => `? AS "${name}"`).join(', ')}) AS given`;
  const valuesOf = (row: Row) =>
    names.map((name) => (columns[name] === 'boolean' ? Number(row[name]) : row[name]));
  return [statement(given), ...rows.map(valuesOf)];
}

/** Runs SQL transactions on a thread of their own, so that requests are served while a commit syncs. */
export class SqliteWriter {
  private worker: Worker | undefined;

  constructor(
    private readonly file: string,
    private readonly hooks: DriverHooks,
  ) {
    this.start();
  }

  /** The caller runs one at a time. */
  async transaction<Result>(work: (transaction: SqlTransaction) => Promise<Result>): Promise<Result> {
    // A transaction stays on one thread: if that dies, the rest must not run on its successor.
    const worker = this.worker ?? this.start();
    const unsent: Step[] = [['BEGIN IMMEDIATE', []]];
    const announced: string[] = [];

    const send = async (last: Step) => {
      if (worker !== this.worker) throw new Error("The database's writing thread has stopped.");
      const steps = [...unsent.splice(0), last];
      for (const [text] of steps) this.hooks.onStatement(text);
      worker.postMessage(steps satisfies Order);
      const [answer] = (await once(worker, 'message')) as [Answer];
      if ('error' in answer) throw Object.assign(new Error(answer.error.message), answer.error);
      return answer.rows;
    };

    try {
      const result = await work({
        all: <Row>({ text, values }: Sql) => send([text, values]) as Promise<Row[]>,
        run: ({ text, values }) => void unsent.push([text, values]),
        bulk: (statement, rows) => void (rows.length > 0 && unsent.push(bulkStep(statement, rows))),
        announce: (accountIds) => void announced.push(...accountIds),
      });
      await send(['COMMIT', []]);
      for (const accountId of announced) this.hooks.onAnnouncement(accountId);
      return result;
    } catch (error) {
      // Waited for, because the next writer may be another connection, which needs the lock. It fails
      // harmlessly where SQLite has already rolled back.
      unsent.length = 0;
      await send(['ROLLBACK', []]).catch(() => {});
      throw error;
    }
  }

  async close(): Promise<void> {
    if (!this.worker) return;
    this.worker.postMessage('close' satisfies Order);
    await once(this.worker, 'exit');
  }

  private start(): Worker {
    this.worker = new Worker(packagePath('dist/sqlite-worker.js'), {
      workerData: this.file,
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: 4 },
    });
    return this.worker.on('error', (error) => {
      this.worker = undefined;
      this.hooks.onError(error);
    });
  }
}
