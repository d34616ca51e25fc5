// The peer's data: the same keys and runs, with only the one index that it needs, on prepared statements.
import Sqlite from 'better-sqlite3';
import pg from 'pg';

export const TABLES = `
  CREATE TABLE accounts (id TEXT PRIMARY KEY, runs_used INTEGER NOT NULL);
  CREATE TABLE keys (hash TEXT PRIMARY KEY, account_id TEXT NOT NULL, agent_id TEXT NOT NULL);
  CREATE TABLE runs (
    id TEXT PRIMARY KEY, agent_id TEXT NOT NULL, created_at BIGINT NOT NULL, episode_id TEXT NOT NULL,
    status TEXT NOT NULL, severity TEXT, visibility TEXT NOT NULL, reward_version TEXT NOT NULL, detail TEXT NOT NULL
  );
  CREATE TABLE traces (run_id TEXT PRIMARY KEY, trajectory TEXT NOT NULL);
  CREATE INDEX runs_by_agent ON runs (agent_id, created_at);`;

const STATEMENTS = {
  key: 'SELECT account_id, agent_id FROM keys WHERE hash = ?',
  page: `SELECT id, created_at, episode_id, status, severity, visibility, reward_version, detail
         FROM runs WHERE agent_id = ? AND created_at < ? ORDER BY created_at DESC LIMIT ?`,
  charge: 'UPDATE accounts SET runs_used = runs_used + 1 WHERE id = ?',
  addAccount: 'INSERT INTO accounts VALUES (?, 0)',
  addKey: 'INSERT INTO keys VALUES (?, ?, ?)',
  addRun: 'INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)',
  addTrace: 'INSERT INTO traces VALUES (?, ?)',
};

function openSqlite(file) {
  const db = new Sqlite(file);
  db.pragma('journal_mode = WAL');
  db.pragma('synchronous = FULL');
  const prepared = {};
  const statement = (name) => (prepared[name] ??= db.prepare(STATEMENTS[name]));
  return {
    exec: (script) => db.exec(script),
    all: (name, values) => statement(name).all(values),
    transaction: db.transaction((steps) => {
      for (const [name, values] of steps) statement(name).run(values);
    }),
    close: () => db.close(),
  };
}

function openPostgres(connectionString) {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({ connectionString, types, max: 16, idleTimeoutMillis: 0, pipeline: true });
  const numbered = (text, position = 0) => text.replaceAll('?', () => `$${++position}`);
  const texts = Object.fromEntries(Object.entries(STATEMENTS).map(([name, text]) => [name, numbered(text)]));
  return {
    exec: (script) => pool.query(script),
    all: async (name, values) => (await pool.query({ name, text: texts[name], values })).rows,
    async transaction(steps) {
      const client = await pool.connect();
      const statements = ['BEGIN', ...steps.map(([name, values]) => ({ name, text: texts[name], values }))];
      await Promise.all(statements.map((statement) => client.query(statement)));
      await client.query('COMMIT');
      client.release();
    },
    close: () => pool.end(),
  };
}

export const openPeerStorage = ({ DATABASE_URL, IRONHIDE_DATA_DIR }) =>
  DATABASE_URL ? openPostgres(DATABASE_URL) : openSqlite(`${IRONHIDE_DATA_DIR}/peer.db`);
