import { closeSync, existsSync, openSync } from 'node:fs';
import { PrismaBetterSqlite3 } from '@prisma/adapter-better-sqlite3';
import Sqlite from 'better-sqlite3';
import pLimit from 'p-limit';
import { type Driver, type DriverHooks, PRISMA_OPTIONS, QUERY_EVENTS } from '../driver.ts';
import { PrismaClient } from '../generated/sqlite/client.ts';
import { SELECT_MIGRATIONS, upgradeScript } from '../migrations.ts';
import { type Dialect, Sql, sql } from '../sql.ts';
import { SYNC_EVERY_COMMIT, statementsOn } from './statements.ts';
import { SqliteWriter } from './writer.ts';

const dialect: Dialect = {
  among: (values) => sql`IN (SELECT value FROM json_each(${JSON.stringify(values)}))`,
  valuesTable: (alias, values) => sql`json_each(${JSON.stringify(values)}) AS ${new Sql(alias)}`,
  lateral: (table, alias, picked, from) =>
    new Sql(
      `CROSS JOIN "${table}" ${alias} ON ${alias}.rowid IN (SELECT ${picked}.rowid FROM ${from.text})`,
      from.values,
    ),
  forUpdate: sql``,
};

function pendingScript(connection: Sqlite.Database): string | null {
  const tracked = connection.prepare(`SELECT 1 FROM sqlite_schema WHERE name = 'Migration'`).get();
  return upgradeScript(
    'sqlite',
    tracked ? connection.prepare<[], { name: string }>(SELECT_MIGRATIONS).all() : [],
  );
}

function migrate(file: string) {
  // Closing a connection that can write folds in a leftover log, and a newer version's database must stay untouched.
  if (existsSync(`${file}-wal`)) withConnection(new Sqlite(file, { readonly: true }), pendingScript);
  withConnection(new Sqlite(file), (connection) => {
    connection.exec(SYNC_EVERY_COMMIT);
    const upgrade = connection.transaction(() => connection.exec(pendingScript(connection) ?? ''));
    if (pendingScript(connection)) upgrade.immediate();
    connection.pragma('journal_mode = WAL');
  });
}

function withConnection(connection: Sqlite.Database, work: (connection: Sqlite.Database) => void) {
  try {
    work(connection);
  } finally {
    connection.close();
  }
}

function prismaClient(file: string, hooks: DriverHooks) {
  const adapter = new PrismaBetterSqlite3({ url: `file:${file}` });
  const client = new PrismaClient({ ...PRISMA_OPTIONS, adapter, log: [...QUERY_EVENTS] });
  client.$on('query', ({ query }) => hooks.onStatement(query));
  return client;
}

/**
 * Prisma's adapter runs any query inside whichever transaction its one connection has open, so a
 * rollback would take other requests' writes with it. Here every write waits its turn in one queue,
 * and reads have connections of their own.
 */
export async function openSqlite(file: string, hooks: DriverHooks): Promise<Driver> {
  closeSync(openSync(file, 'a', 0o600));
  migrate(file);
  const reading = new Sqlite(file, { readonly: true });
  const statement = statementsOn(reading);
  const reader = prismaClient(file, hooks);
  const modelWriter = prismaClient(file, hooks);
  await modelWriter.$queryRawUnsafe(SYNC_EVERY_COMMIT);
  const sqlWriter = new SqliteWriter(file, hooks);
  const inTurn = pLimit(1);

  async function all<Row>({ text, values }: Sql) {
    hooks.onStatement(text);
    return statement(text)(values) as Row[];
  }

  return {
    dialect,
    reader,
    all,
    allBatched: all,
    modelTransaction: (work) => inTurn(() => modelWriter.$transaction(work)),
    sqlTransaction: (work) => inTurn(() => sqlWriter.transaction(work)),
    close: () =>
      inTurn(async () => {
        await Promise.all([reader.$disconnect(), modelWriter.$disconnect()]);
        reading.close();
        await sqlWriter.close();
      }),
  };
}
