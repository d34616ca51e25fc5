import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from '../lib/errors.ts';
import { packagePath } from '../lib/paths.ts';

const FOLDER = packagePath('prisma/migrations');

/** The PostgreSQL advisory lock that is held while the schema changes. */
export const MIGRATION_LOCK = 0x1704_41de;

export const CREATE_MIGRATION_TABLE =
  'CREATE TABLE IF NOT EXISTS "Migration" ("name" TEXT NOT NULL PRIMARY KEY)';
export const SELECT_MIGRATIONS = 'SELECT "name" FROM "Migration" ORDER BY "name"';

type Provider = 'sqlite' | 'postgresql';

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

/** The shared file of that name, and then the one in this database's own folder, if it has one. */
const scriptsOf = (provider: Provider, name: string) =>
  [join(FOLDER, name), join(FOLDER, provider, name)]
    .filter(existsSync)
    .map((file) => readFileSync(file, 'utf8'));

/** The script that applies these migrations and records them. */
export function migrationScript(provider: Provider, migrations: Migration[]): string {
  const steps = migrations.flatMap(({ name }) => [
    ...scriptsOf(provider, name),
    `INSERT INTO "Migration" VALUES ('${name}');`,
  ]);
  return [`${CREATE_MIGRATION_TABLE};`, ...steps].join('\n');
}

/** The script that brings a database up to date, or null if it is. Run it in one locked transaction. */
export function upgradeScript(provider: Provider, applied: Migration[]): string | null {
  const pending = pendingMigrations(applied);
  return pending.length ? migrationScript(provider, pending) : null;
}
