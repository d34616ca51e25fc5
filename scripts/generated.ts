import { readFileSync } from 'node:fs';
import { printSchema } from 'graphql';
import { schema } from '../src/api/graphql/schema.ts';
import { editorSchema } from '../src/core/packs/editor-schema.ts';
import { ERRORS } from '../src/lib/errors.ts';

const ERROR_TABLE = /\| Status \| Code \| Meaning \|\n(\|.*\n)+/;

function errorsPage() {
  const rows = Object.entries(ERRORS).map(
    ([code, [status, meaning]]) => `| ${status} | \`${code}\` | ${meaning} |\n`,
  );
  const table = `| Status | Code | Meaning |\n| --- | --- | --- |\n${rows.join('')}`;
  return readFileSync('docs/errors.md', 'utf8').replace(ERROR_TABLE, () => table);
}

export const GENERATED = {
  'schema.graphql': () => `${printSchema(schema)}\n`,
  'episode.schema.json': editorSchema,
  'docs/errors.md': errorsPage,
};
