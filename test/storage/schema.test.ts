import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { packagePath } from '../../src/lib/paths.ts';
import { siteForTest } from '../support/fixtures.ts';
import { query, tablesOf } from './support.ts';

const SQL_TYPES = {
  String: 'TEXT',
  Int: 'INTEGER',
  BigInt: 'BIGINT',
  Boolean: 'BOOLEAN',
  Float: 'DOUBLE PRECISION',
};

const column = ({ name, type, required, fallback }) =>
  `${name} ${type.toUpperCase()}${required ? ' NOT NULL' : ''}${fallback == null ? '' : ` DEFAULT ${fallback}`}`;
const index = ({ kind, columns }) => `${kind} (${columns.replaceAll(/[" ]/g, '')})`;

/** Each model as a sorted list of its columns, indexes and references. */
function declaredTables() {
  const schema = readFileSync(packagePath('prisma/schema.prisma'), 'utf8').replaceAll(/\/\/.*/g, '');
  const models = new Map(
    [...schema.matchAll(/^model (\w+) \{(.*?)^\}/gms)].map(([, name, body]) => [name, body]),
  );
  const describeLine = (line) => {
    const [, kind, columns] = /^@@(id|unique|index)\(\[(.*?)\]/.exec(line) ?? [];
    if (kind) return index({ kind, columns });
    const [, name, type, optional] = /^(\w+) +(\w+)(\?)?/.exec(line);
    if (models.has(type))
      return (
        /fields: \[(\w+)\]/
          .exec(line)
          ?.slice(1)
          .map((from) => `${from} -> ${type}`) ?? []
      );
    const fallback = /@default\((.*?)\)/.exec(line)?.[1].replaceAll('"', "'");
    return [
      column({ name, type: SQL_TYPES[type], required: !optional, fallback }),
      ...[...line.matchAll(/@(id|unique)\b/g)].map(([, kind]) => index({ kind, columns: name })),
    ];
  };
  return Object.fromEntries(
    [...models].map(([name, body]) => [name, body.match(/\S.*/g).flatMap(describeLine).sort()]),
  );
}

// Indexes on expressions are left out, since Prisma cannot declare them.
const sqliteCatalog = (table) => [
  `SELECT name, type, "notnull" AS required, dflt_value AS fallback FROM pragma_table_info('${table}')`,
  `SELECT iif(origin = 'pk', 'id', iif("unique", 'unique', 'index')) AS kind,
          (SELECT group_concat(name, ',' ORDER BY seqno) FROM pragma_index_info(list.name)) AS columns
   FROM pragma_index_list('${table}') list
   WHERE NOT EXISTS (SELECT 1 FROM pragma_index_info(list.name) WHERE name IS NULL)`,
  `SELECT "from", "table" AS "to" FROM pragma_foreign_key_list('${table}')`,
];

const postgresCatalog = (table) => [
  `SELECT column_name AS name, data_type AS type, is_nullable = 'NO' AS required,
          split_part(column_default, '::', 1) AS fallback
   FROM information_schema.columns WHERE table_schema = current_schema() AND table_name = '${table}'`,
  `SELECT CASE WHEN indisprimary THEN 'id' WHEN indisunique THEN 'unique' ELSE 'index' END AS kind,
          substring(pg_get_indexdef(indexrelid) FROM '\\((.*?)\\)') AS columns
   FROM pg_index WHERE indrelid = '"${table}"'::regclass AND indexprs IS NULL`,
  `SELECT attname AS "from", relname AS "to" FROM pg_constraint
   JOIN pg_attribute ON attrelid = conrelid AND attnum = ANY(conkey) JOIN pg_class c ON c.oid = confrelid
   WHERE conrelid = '"${table}"'::regclass`,
];

it('migrates to the tables, columns, types, defaults, indexes and references of the Prisma models', async () => {
  const site = await siteForTest();
  await site.start();
  const catalog = site.env.DATABASE_URL ? postgresCatalog : sqliteCatalog;
  const migrated = {};
  for (const table of (await tablesOf(site.env)).filter((name) => name !== 'Migration')) {
    const [columns, indexes, references] = await Promise.all(
      catalog(table).map((text) => query(site.env, text)),
    );
    migrated[table] = [
      ...columns.map(column),
      ...indexes.map(index),
      ...references.map(({ from, to }) => `${from} -> ${to}`),
    ].sort();
  }
  expect(migrated.ApiKey).toContain('accountId -> Account');
  expect(migrated).toEqual(declaredTables());
});

it('gives each database its own part of a migration', async () => {
  const site = await siteForTest();
  await site.start();
  if (site.env.DATABASE_URL) {
    const byLocale = `SELECT table_name, column_name FROM information_schema.columns
      WHERE table_schema = current_schema() AND data_type = 'text' AND collation_name IS DISTINCT FROM 'C'`;
    expect(await query(site.env, byLocale)).toEqual([{ table_name: 'Migration', column_name: 'name' }]);
  } else {
    const keyed = await query(site.env, 'SELECT name FROM pragma_table_list WHERE wr ORDER BY name');
    expect(keyed.map(({ name }) => name)).toEqual(['ApiKey', 'RunTally', 'TallyMark']);
  }
});
