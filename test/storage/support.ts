import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import pg from 'pg';
import { expect } from 'vitest';
import { databaseFile } from '../../src/lib/data-dir.ts';
import { CLI } from '../support/server.ts';

/** The settings with which an embedded server generates its own secrets. */
export const GENERATED = { IRONHIDE_OPERATOR_KEY: '', IRONHIDE_SECRET: '' };

/** Runs the built command to its end. */
export const ironhide = (args, env) =>
  new Promise((resolve) => {
    const options = { env: { PATH: process.env.PATH, ...env }, timeout: 50_000 };
    execFile(process.execPath, [CLI, ...args], options, (error, stdout, stderr) =>
      resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
  });

/** What a command gives when it stops with one line that holds these words. */
export const refusal = (words) => ({
  code: 2,
  stdout: '',
  stderr: expect.toSatisfy((text) => /^ironhide: .*\n$/.test(text) && text.includes(words), words),
});

/** Every file of a folder but the empty lock, by name, with a hash of its bytes. */
export const fingerprint = (folder) =>
  Object.fromEntries(
    readdirSync(folder)
      .filter((name) => name !== 'start.lock')
      .map((name) => [
        name,
        createHash('sha256')
          .update(readFileSync(join(folder, name)))
          .digest('hex'),
      ]),
  );

/** Runs one statement, behind the server's back, on the database that these settings name. */
export async function query({ DATABASE_URL, IRONHIDE_DATA_DIR }, text) {
  if (DATABASE_URL) {
    const client = new pg.Client(DATABASE_URL);
    await client.connect();
    return (await client.query(text).finally(() => client.end())).rows;
  }
  const database = new Sqlite(databaseFile(IRONHIDE_DATA_DIR));
  try {
    const statement = database.prepare(text);
    return statement.reader ? statement.all() : statement.run();
  } finally {
    database.close();
  }
}

export async function tablesOf(env) {
  const rows = await query(
    env,
    env.DATABASE_URL
      ? 'SELECT tablename AS name FROM pg_tables WHERE schemaname = current_schema()'
      : `SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*'`,
  );
  return rows.map(({ name }) => name).sort();
}

/** Every row of every table, spelled the same for both databases. */
export async function dump(env) {
  const spell = (_key, value) =>
    ['boolean', 'number'].includes(typeof value) ? String(Number(value)) : value;
  const tables = {};
  for (const table of await tablesOf(env)) {
    const rows = await query(env, `SELECT * FROM "${table}"`);
    tables[table] = rows.map((row) => JSON.stringify(row, spell)).sort();
  }
  return tables;
}

export const markAsNewer = (env) => query(env, `INSERT INTO "Migration" VALUES ('9999_future.sql')`);
