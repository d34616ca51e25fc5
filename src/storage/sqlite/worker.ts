import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import Sqlite from 'better-sqlite3';
import { SYNC_EVERY_COMMIT, statementsOn } from './statements.ts';

/** A statement, and the values for each time that it runs. */
export type Step = [text: string, ...values: unknown[][]];
export type Order = Step[] | 'close';
/** The rows of the last step. No step runs after one that fails. */
export type Answer = { rows: unknown[] } | { error: { message: string; code?: string } };

const port = parentPort as MessagePort;
const connection = new Sqlite(workerData as string).exec(SYNC_EVERY_COMMIT);
// Each commit rewrites the same index pages, and a longer log copies each of them to the database less often.
connection.pragma('wal_autocheckpoint = 6000');
const statement = statementsOn(connection);

function carryOut(steps: Step[]): Answer {
  try {
    let rows: unknown[] = [];
    for (const [text, ...runs] of steps) for (const values of runs) rows = statement(text)(values);
    return { rows };
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    return { error: { message, code } };
  }
}

port.on('message', (order: Order) => {
  if (order !== 'close') return port.postMessage(carryOut(order));
  connection.close();
  port.close();
});
