import { closeSync, existsSync, openSync } from 'node:fs';
import { PrismaBetterSqlite3 } from '@prisma/adapter-better-sqlite3';
import Sqlite from 'better-sqlite3';
import pLimit from 'p-limit';
import { type Driver, type DriverHooks, PRISMA_OPTIONS, QUERY_EVENTS } from './driver.ts';
import { PrismaClient } from './generated/sqlite/client.ts';
import { SELECT_MIGRATIONS, upgradeScript } from './migrations.ts';
import { type Bulk, type Dialect, Sql, type SqlTransaction, sql } from './sql.ts';

// Under WAL the default is NORMAL, which can lose commits in a power cut.
const SYNC_EVERY_COMMIT = 'PRAGMA synchronous = FULL';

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

interface Prepared {
  run(values?: unknown[]): void;
  all<Row>(values: unknown[]): Row[];
}

function prepare(connection: Sqlite.Database, text: string): Prepared {
  const statement = connection.prepare<unknown[], unknown[]>(text);
  const names = statement.reader
    ? statement
        .raw()
        .columns()
        .map(({ name }) => name)
    : [];
  // Making a row's object here takes a quarter less time than having the driver make it.
  function named(cells: unknown[]) {
    const row: Record<string, unknown> = {};
    for (let index = 0; index < names.length; index++) row[names[index] as string] = cells[index];
    return row;
  }
  return {
    run: (values = []) => void statement.run(values),
    all: <Row>(values: unknown[]) => statement.all(values).map(named) as Row[],
  };
}

function preparer(connection: Sqlite.Database, hooks: DriverHooks) {
  const known = new Map<string, Prepared>();
  return (text: string) => {
    hooks.onStatement(text);
    let prepared = known.get(text);
    if (!prepared) {
      prepared = prepare(connection, text);
      known.set(text, prepared);
    }
    return prepared;
  };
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
  const writing = new Sqlite(file).exec(SYNC_EVERY_COMMIT);
  // Each commit rewrites the same index pages, and a longer log copies each of them to the database less often.
  writing.pragma('wal_autocheckpoint = 6000');
  const reading = new Sqlite(file, { readonly: true });
  const forReading = preparer(reading, hooks);
  const forWriting = preparer(writing, hooks);
  const reader = prismaClient(file, hooks);
  const writer = prismaClient(file, hooks);
  await writer.$queryRawUnsafe(SYNC_EVERY_COMMIT);
  const inTurn = pLimit(1);

  let announced: string[] = [];
  const transaction: SqlTransaction = {
    all: async <Row>({ text, values }: Sql) => forWriting(text).all<Row>(values),
    run: async ({ text, values }) => forWriting(text).run(values),
    bulk: async <Row>({ columns, statement }: Bulk<Row>, rows: Row[]) => {
      if (rows.length === 0) return;
      const names = Object.keys(columns) as (keyof Row & string)[];
      const prepared = forWriting(
        statement(`(SELECT ${names.map((name) => `? AS "${name}"`).join(', ')}) AS given`),
      );
      for (const row of rows) {
        prepared.run(names.map((name) => (columns[name] === 'boolean' ? Number(row[name]) : row[name])));
      }
    },
    announce: async (accountIds) => void announced.push(...accountIds),
  };

  return {
    dialect,
    reader,
    all: async <Row>({ text, values }: Sql) => forReading(text).all<Row>(values),
    modelTransaction: (work) => inTurn(() => writer.$transaction(work)),
    sqlTransaction: (work) =>
      inTurn(async () => {
        announced = [];
        forWriting('BEGIN IMMEDIATE').run();
        try {
          const result = await work(transaction);
          forWriting('COMMIT').run();
          for (const accountId of announced) hooks.onAnnouncement(accountId);
          return result;
        } finally {
          if (writing.inTransaction) writing.exec('ROLLBACK');
        }
      }),
    close: () =>
      inTurn(async () => {
        await Promise.all([reader.$disconnect(), writer.$disconnect()]);
        reading.close();
        writing.close();
      }),
  };
}
