import { readFileSync } from 'node:fs';
import { codegen } from '@graphql-codegen/core';
import * as documents from '@graphql-codegen/typed-document-node';
import * as typescript from '@graphql-codegen/typescript';
import * as operations from '@graphql-codegen/typescript-operations';
import { Kind, parse, printSchema } from 'graphql';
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

/** `printSchema` leaves out the directives on fields. */
function schemaWithMarks() {
  let text = printSchema(schema);
  const types = parse(text).definitions.filter(({ kind }) => kind === Kind.OBJECT_TYPE_DEFINITION);
  const fields = types.flatMap(({ name, fields }) => fields.map((field) => [name.value, field]));
  for (const [type, { name, loc }] of fields.reverse()) {
    const { maskedAs } = schema.getType(type).getFields()[name.value].extensions;
    if (maskedAs) text = `${text.slice(0, loc.end)} @masked(as: ${maskedAs})${text.slice(loc.end)}`;
  }
  return text;
}

/** Types a client's operations, and those that both clients share. */
const operationsIn = (folder) => async () => {
  const files = [`${folder}/operations.graphql`, 'src/core/reports/sweep.graphql'];
  const pluginMap = { typescript, operations, documents };
  const text = await codegen({
    filename: 'operations.generated.ts',
    schema: parse(printSchema(schema)),
    documents: files.map((file) => ({ document: parse(readFileSync(file, 'utf8')) })),
    plugins: Object.keys(pluginMap).map((name) => ({ [name]: {} })),
    pluginMap,
    config: {
      // As text, so that the command line loads no GraphQL library.
      documentMode: 'string',
      onlyOperationTypes: true,
      enumsAsTypes: true,
      skipTypename: true,
      disableDescriptions: true,
      useTypeImports: true,
      avoidOptionals: { field: true },
      scalars: {
        Date: 'string',
        DateTime: 'string',
        JWT: 'string',
        URL: 'string',
        JSON: 'unknown',
        JSONObject: 'object',
      },
    },
  });
  return `// Made from operations.graphql by \`npm run generate\`.\n${text}\n`;
};

export const GENERATED = {
  'src/cli/client/operations.generated.ts': operationsIn('src/cli/client'),
  'src/console/client/operations.generated.ts': operationsIn('src/console/client'),
  'schema.graphql': () => `${schemaWithMarks()}\n`,
  'episode.schema.json': editorSchema,
  'docs/errors.md': errorsPage,
};
