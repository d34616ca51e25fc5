import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from '../errors.ts';
import { packagePath } from '../paths.ts';

const FOLDER = packagePath('prisma/migrations');

export const CREATE_MIGRATION_TABLE =
  'CREATE TABLE IF NOT EXISTS "Migration" ("name" TEXT NOT NULL PRIMARY KEY)';
export const SELECT_MIGRATIONS = 'SELECT "name" FROM "Migration"';

const spellFor = {
  sqlite: (script: string) => script.replace(/\/\* sqlite: (.*?) \*\//g, '$1'),
  // Byte order, as in SQLite, whatever the database's locale.
  postgresql: (script: string) => script.replace(/\bTEXT\b/g, 'TEXT COLLATE "C"'),
};

/** The script that brings a database up to date, or null if it is. Run it in one locked transaction. */
export function upgradeScript(provider: keyof typeof spellFor, applied: { name: string }[]): string | null {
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
  const steps = known
    .filter((name) => !applied.some((migration) => migration.name === name))
    .map(
      (name) => `${readFileSync(join(FOLDER, name), 'utf8')}\nINSERT INTO "Migration" VALUES ('${name}');`,
    );
  return steps.length ? spellFor[provider](`${CREATE_MIGRATION_TABLE};\n${steps.join('\n')}`) : null;
}
