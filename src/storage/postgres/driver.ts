import { PrismaPg } from '@prisma/adapter-pg';
import pg from 'pg';
import { type Driver, type DriverHooks, PRISMA_OPTIONS, QUERY_EVENTS } from '../driver.ts';
import { PrismaClient } from '../generated/postgresql/client.ts';
import { CREATE_MIGRATION_TABLE, MIGRATION_LOCK, SELECT_MIGRATIONS, upgradeScript } from '../migrations.ts';
import { type Bulk, columnList, type Dialect, Sql, type SqlTransaction, sql } from '../sql.ts';
import { announcement, listenForAnnouncements } from './listener.ts';
import { mergingSelects } from './merging.ts';

const SESSION_SETTINGS = [
  'synchronous_commit=on',
  // A process that freezes in a transaction must not hold an account's lock for ever.
  'idle_in_transaction_session_timeout=30s',
  'jit=off',
];

// Each hot statement is written for one index. Planning it once, with scans ruled out, keeps it there
// however small the table was when it was first planned.
const HOT_PATH_SETTINGS = [
  'plan_cache_mode=force_generic_plan',
  'enable_seqscan=off',
  'enable_bitmapscan=off',
];

const dialect: Dialect = {
  among: (values) => sql`= ANY(${values}::text[])`,
  valuesTable: (alias, values) => sql`unnest(${values}::text[]) AS ${new Sql(alias)}(value)`,
  lateral: (_table, alias, picked, from) =>
    new Sql(`CROSS JOIN LATERAL (SELECT ${picked}.* FROM ${from.text}) ${alias}`, from.values),
  forUpdate: sql`FOR NO KEY UPDATE`,
};

// Stored times and counts are far below 2^53.
const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);

function bulkSql<Row>({ columns, statement }: Bulk<Row>, rows: Row[]): Sql {
  const names = Object.keys(columns) as (keyof Row & string)[];
  const given = `unnest(${names.map((name) => `?::${columns[name]}[]`).join(', ')}) AS given(${columnList(names)})`;
  return new Sql(
    statement(given),
    names.map((name) => rows.map((row) => row[name])),
  );
}

function openPool(connection: pg.PoolConfig, settings: string[], hooks: DriverHooks) {
  const options = [...SESSION_SETTINGS, ...settings].map((setting) => `-c ${setting}`).join(' ');
  const pool = new pg.Pool({
    max: 8,
    idleTimeoutMillis: 300_000,
    // A frozen server never closes its side of an idle connection, which would keep a stopped process alive.
    allowExitOnIdle: true,
    query_timeout: 15_000,
    options,
    ...connection,
  });
  pool.on('error', hooks.onError);
  // A connection can also break while it is checked out. Its query reports that.
  pool.on('connect', (client) => client.on('error', () => {}));
  return pool;
}

async function migrate(connection: pg.ClientConfig) {
  const client = new pg.Client(connection);
  client.on('error', () => {});
  await client.connect();
  try {
    await client.query(`BEGIN; SELECT pg_advisory_xact_lock(${MIGRATION_LOCK}); ${CREATE_MIGRATION_TABLE}`);
    const script = upgradeScript('postgresql', (await client.query(SELECT_MIGRATIONS)).rows);
    await client.query(`${script ?? ''} COMMIT`);
  } finally {
    await client.end();
  }
}

export async function openPostgres(url: string, hooks: DriverHooks): Promise<Driver> {
  const connection = { connectionString: url, connectionTimeoutMillis: 5000, keepAlive: true };
  await migrate(connection);
  const hotPool = openPool({ ...connection, types, pipeline: true }, HOT_PATH_SETTINGS, hooks);
  const modelPool = openPool(connection, [], hooks);
  const generated = new PrismaClient({
    ...PRISMA_OPTIONS,
    adapter: new PrismaPg(modelPool),
    log: [...QUERY_EVENTS],
  });
  generated.$on('query', ({ query }) => hooks.onStatement(query));
  const prisma = generated as unknown as Driver['reader'];
  const stopListening = listenForAnnouncements(connection, hooks);

  const prepared = new Map<string, { name: string; text: string }>();
  async function query<Row>(on: pg.Pool | pg.PoolClient, { text, values }: Sql) {
    hooks.onStatement(text);
    let statement = prepared.get(text);
    if (!statement) {
      let position = 0;
      statement = { name: `s${prepared.size}`, text: text.replaceAll('?', () => `$${++position}`) };
      prepared.set(text, statement);
    }
    return (await on.query({ name: statement.name, text: statement.text, values })).rows as Row[];
  }

  async function transact<Result>(
    client: pg.PoolClient,
    work: (transaction: SqlTransaction) => Promise<Result>,
  ) {
    // The connection is pipelined, so statements are sent without waiting for those before them.
    const sent: Promise<unknown>[] = [];
    function run(statement: Sql) {
      const result = query(client, statement);
      result.catch(() => {});
      sent.push(result);
    }
    const settled = () => Promise.all(sent.splice(0));

    run(sql`BEGIN`);
    const result = await work({
      run,
      async all<Row>(statement: Sql) {
        run(statement);
        return (await settled()).at(-1) as Row[];
      },
      bulk: (statement, rows) => void (rows.length > 0 && run(bulkSql(statement, rows))),
      announce(accountIds) {
        if (accountIds.length > 0) run(announcement(accountIds));
      },
    });
    await settled();
    await client.query('COMMIT');
    return result;
  }

  return {
    dialect,
    reader: prisma,
    all: (statement) => query(hotPool, statement),
    allBatched: mergingSelects((statement) => query(hotPool, statement)),
    modelTransaction: (work) => prisma.$transaction(work),
    async sqlTransaction(work) {
      const client = await hotPool.connect();
      let committed = false;
      try {
        const result = await transact(client, work);
        committed = true;
        return result;
      } finally {
        // Dropping the connection rolls back, and works on a broken one too.
        client.release(!committed);
      }
    },
    async close() {
      stopListening();
      await prisma.$disconnect();
      await Promise.all([hotPool.end(), modelPool.end()]);
    },
  };
}
