import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from '../lib/errors.ts';
import { packagePath } from '../lib/paths.ts';

const FOLDER = packagePath('prisma/migrations');

/** The PostgreSQL advisory lock that is held while the schema changes. */
export const MIGRATION_LOCK = 0x1704_41de;

export const CREATE_MIGRATION_TABLE =
  'CREATE TABLE IF NOT EXISTS "Migration" ("name" TEXT NOT NULL PRIMARY KEY)';
export const SELECT_MIGRATIONS = 'SELECT "name" FROM "Migration" ORDER BY "name"';

const spellFor = {
  sqlite: (script: string) => script.replace(/\/\* sqlite: (.*?) \*\//g, '$1'),
  // Byte order, as in SQLite, whatever the database's locale.
  postgresql: (script: string) => script.replace(/\bTEXT\b/g, 'TEXT COLLATE "C"'),
};

type Provider = keyof typeof spellFor;

export interface Migration {
  name: string;
}

/** The migrations that a database lacks, in order. Refuses one that a newer version wrote. */
export function pendingMigrations(applied: Migration[]): Migration[] {
  const known = readdirSync(FOLDER)
    .filter((name) => /^\w+\.sql$/.test(name))
    .sort();
  const newer = applied.find(({ name }) => !known.includes(name));
  if (newer) {
    throw new SetupError(
      `The database was written by a newer version of Ironhide (it has migration ${newer.name}). ` +
        'It was left untouched. Upgrade Ironhide to open it.',
    );
  }
  return known.filter((name) => !applied.some((done) => done.name === name)).map((name) => ({ name }));
}

/** The script that applies these migrations and records them. */
export function migrationScript(provider: Provider, migrations: Migration[]): string {
  const steps = migrations.map(
    ({ name }) => `${readFileSync(join(FOLDER, name), 'utf8')}\nINSERT INTO "Migration" VALUES ('${name}');`,
  );
  return spellFor[provider](`${CREATE_MIGRATION_TABLE};\n${steps.join('\n')}`);
}

/** The script that brings a database up to date, or null if it is. Run it in one locked transaction. */
export function upgradeScript(provider: Provider, applied: Migration[]): string | null {
  const pending = pendingMigrations(applied);
  return pending.length ? migrationScript(provider, pending) : null;
}
