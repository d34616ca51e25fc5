import type Sqlite from 'better-sqlite3';
import pg from 'pg';
import { SetupError } from '../../lib/errors.ts';
import { MIGRATION_LOCK, migrationScript, upgradeScript } from '../migrations.ts';
import { copyTable } from './copy-table.ts';
import { inspect, openExisting, requireIntact, requireKnownFormat, tableNames } from './embedded.ts';

/** Every open connection holds a shared lock, so this fails even if the server is idle, and keeps a new one out. */
function lockOutServers(source: Sqlite.Database): void {
  try {
    source.exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE');
  } catch (error) {
    if ((error as { code?: string }).code !== 'SQLITE_BUSY') throw error;
    throw new SetupError(
      `${source.name} is in use. Stop its server first, or what it stores from now on would be left behind.`,
    );
  }
}

async function targetTables(target: pg.Client): Promise<string[]> {
  const { rows } = await target.query(
    'SELECT tablename FROM pg_tables WHERE schemaname = current_schema() ORDER BY tablename',
  );
  return rows.map((row) => row.tablename);
}

/** Lets tables be filled in any order. Returns the script that puts the keys back, which checks them. */
async function dropForeignKeys(target: pg.Client): Promise<string> {
  const { rows } = await target.query<{ drop: string; add: string }>(`
    SELECT format('ALTER TABLE %s DROP CONSTRAINT %I;', conrelid::regclass, conname) AS drop,
           format('ALTER TABLE %s ADD CONSTRAINT %I %s;', conrelid::regclass, conname, pg_get_constraintdef(c.oid)) AS add
    FROM pg_constraint c JOIN pg_namespace n ON n.oid = connamespace
    WHERE contype = 'f' AND nspname = current_schema()`);
  await target.query(rows.map((key) => key.drop).join(''));
  return rows.map((key) => key.add).join('');
}

async function copyAll(source: Sqlite.Database, target: pg.Client) {
  // A server that starts on the target waits for the lock, and then finds everything there.
  await target.query(`BEGIN; SET LOCAL synchronous_commit = on; SET LOCAL statement_timeout = 0;
                      SELECT pg_advisory_xact_lock(${MIGRATION_LOCK})`);
  const [existing] = await targetTables(target);
  if (existing) {
    throw new SetupError(
      `The database at DATABASE_URL is not empty (it has the table ${existing}). ` +
        'Create a new one, and move before any server starts on it.',
    );
  }
  // The rows arrive in the format that they were written in, and are upgraded afterwards.
  const format = requireKnownFormat(source);
  await target.query(migrationScript('postgresql', format));
  await target.query(`TRUNCATE ${(await targetTables(target)).map(pg.escapeIdentifier)}`);
  const addForeignKeys = await dropForeignKeys(target);
  const counts = new Map<string, number>();
  for (const table of tableNames(source)) counts.set(table, await copyTable(source, target, table));
  await target.query(`${addForeignKeys} ${upgradeScript('postgresql', format) ?? ''}`);
  await target.query('COMMIT');
  return counts;
}

/** Copies an embedded database to PostgreSQL in one transaction. Returns each table's row count. */
export async function move(dataDir: string, databaseUrl: string): Promise<Map<string, number>> {
  // Read-only first, because closing a writable connection folds a leftover log into the file.
  inspect(dataDir, requireKnownFormat);
  const target = new pg.Client({
    connectionString: databaseUrl,
    connectionTimeoutMillis: 5000,
    keepAlive: true,
  });
  // The query in progress reports a broken connection.
  target.on('error', () => {});
  const source = openExisting(dataDir, { timeout: 500 });
  try {
    lockOutServers(source);
    requireIntact(source);
    await target.connect();
    return await copyAll(source, target);
  } finally {
    await target.end();
    source.close();
  }
}
