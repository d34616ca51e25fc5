import type Sqlite from 'better-sqlite3';
import pg from 'pg';
import { SetupError } from '../../lib/errors.ts';
import { countRows } from './embedded.ts';

const BATCH_ROWS = 1000;
const BATCH_CHARACTERS = 1024 * 1024;

function* batchesOf(rows: Iterable<unknown[]>): Generator<unknown[][]> {
  let batch: unknown[][] = [];
  let characters = 0;
  for (const row of rows) {
    batch.push(row);
    for (const value of row) characters += (value as { length?: number } | null)?.length ?? 0;
    if (batch.length < BATCH_ROWS && characters < BATCH_CHARACTERS) continue;
    yield batch;
    batch = [];
    characters = 0;
  }
  if (batch.length > 0) yield batch;
}

async function columnTypes(target: pg.Client, table: string): Promise<Map<string, string>> {
  const { rows } = await target.query<[string, string]>({
    text: `SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute
           WHERE attrelid = to_regclass($1) AND attnum > 0 AND NOT attisdropped`,
    values: [table],
    rowMode: 'array',
  });
  return new Map(rows);
}

/** Streams every column of every row into the table of the same name. Returns the checked row count. */
export async function copyTable(source: Sqlite.Database, target: pg.Client, name: string): Promise<number> {
  const table = pg.escapeIdentifier(name);
  const select = source.prepare<[], unknown[]>(`SELECT * FROM ${table}`).raw().safeIntegers();
  const columns = select.columns().map((column) => column.name);
  const types = await columnTypes(target, table);
  const stray = columns.find((column) => !types.has(column));
  if (stray !== undefined) {
    throw new SetupError(
      `The embedded database has ${name}.${stray}, which Ironhide did not create and cannot move. Drop it first.`,
    );
  }
  const arrays = columns.map((column, index) => `$${index + 1}::${types.get(column)}[]`);
  const insert = `INSERT INTO ${table} (${columns.map(pg.escapeIdentifier)}) SELECT * FROM unnest(${arrays})`;
  for (const batch of batchesOf(select.iterate())) {
    const values = columns.map((_column, index) => batch.map((row) => row[index]));
    await target.query(insert, values);
  }

  const expected = countRows(source, table);
  const arrived = Number((await target.query(`SELECT count(*) FROM ${table}`)).rows[0].count);
  if (arrived !== expected) {
    throw new SetupError(`${name} has ${expected} rows, but ${arrived} arrived. Nothing was moved.`);
  }
  await target.query(`ANALYZE ${table}`);
  return arrived;
}
