import { existsSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { databaseFile } from '../../lib/data-dir.ts';
import { SetupError } from '../../lib/errors.ts';
import { type Migration, pendingMigrations, SELECT_MIGRATIONS } from '../migrations.ts';

/** Opens a folder's database as it is: nothing is created or migrated. */
export function openExisting(folder: string, options?: Sqlite.Options): Sqlite.Database {
  const file = databaseFile(folder);
  if (!existsSync(file)) {
    throw new SetupError(
      `There is no database at ${file}. Set IRONHIDE_DATA_DIR to the server's data folder.`,
    );
  }
  return new Sqlite(file, { ...options, fileMustExist: true });
}

/** Reads a folder's database without changing it. */
export function inspect<Result>(folder: string, work: (database: Sqlite.Database) => Result): Result {
  const database = openExisting(folder, { readonly: true });
  try {
    return work(database);
  } finally {
    database.close();
  }
}

export const tableNames = (database: Sqlite.Database) =>
  database
    .prepare<[], string>(`SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*'`)
    .pluck()
    .all();

/** The migrations that a database has had. Refuses another program's database, and a newer version's. */
export function requireKnownFormat(database: Sqlite.Database): Migration[] {
  if (!tableNames(database).includes('Migration')) {
    throw new SetupError(`${database.name} is not an Ironhide database.`);
  }
  const applied = database.prepare<[], Migration>(SELECT_MIGRATIONS).all();
  pendingMigrations(applied);
  return applied;
}

export function requireIntact(database: Sqlite.Database): void {
  const finding = database.pragma('quick_check(1)', { simple: true });
  if (finding !== 'ok') throw new SetupError(`The embedded database is damaged: ${finding}`);
}

export const countRows = (database: Sqlite.Database, quotedTable: string) =>
  database.prepare(`SELECT count(*) FROM ${quotedTable}`).pluck().get() as number;
