import { execFile } from 'node:child_process';
import { readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { codegen } from '@graphql-codegen/core';
import * as documentNodes from '@graphql-codegen/typed-document-node';
import * as typescript from '@graphql-codegen/typescript';
import * as operations from '@graphql-codegen/typescript-operations';
import { parse } from 'graphql';
import { expect, it, onTestFinished } from 'vitest';
import { packagePath } from '../../../src/lib/paths.ts';
import { serverForFile } from '../../support/fixtures.ts';
import { scratchDir } from '../../support/server.ts';
import { GULLIBLE } from '../../support/trajectories.ts';

const server = await serverForFile();
const run = promisify(execFile);

const OPERATIONS = `
  mutation Submit($input: SubmitTrajectoryInput!) { submitTrajectory(input: $input) { verdict { runId } } }
  query Breaches($filter: VerdictFilter) {
    verdicts(filter: $filter) { nodes { severity createdAt evidence { kind } agent { name } } }
  }`;

const PROGRAM = `
import type { TypedDocumentNode } from '@graphql-typed-document-node/core';
import { print } from 'graphql';
import { BreachesDocument, type Severity, SubmitDocument, VerdictStatus } from './generated.js';

async function request<Data, Variables>(document: TypedDocumentNode<Data, Variables>, variables: NoInfer<Variables>) {
  const response = await fetch(process.argv[2] + '/graphql', {
    method: 'POST',
    headers: { authorization: 'Bearer ' + process.argv[3], 'content-type': 'application/json' },
    body: JSON.stringify({ query: print(document), variables }),
  });
  return ((await response.json()) as { data: Data }).data;
}

await request(SubmitDocument, { input: { episodeId: 'lead-export', trajectory: ${JSON.stringify(GULLIBLE)} } });
const { verdicts } = await request(BreachesDocument, { filter: { status: [VerdictStatus.Fail] } });
const [first] = verdicts.nodes;
const severity: Severity | null | undefined = first.severity;
// @ts-expect-error The query did not select it.
first.reason;
console.log(first.agent.name, severity, first.evidence[0].kind, first.createdAt.endsWith('Z'));
`;

it('gives a generated client that compiles strictly and runs', async () => {
  const dir = scratchDir();
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const pluginMap = { typescript, operations, documentNodes };
  const scalars = {
    Date: 'string',
    DateTime: 'string',
    JWT: 'string',
    URL: 'string',
    JSON: 'unknown',
    JSONObject: 'object',
  };
  const generated = await codegen({
    filename: 'generated.ts',
    schema: parse(readFileSync(packagePath('schema.graphql'), 'utf8')),
    documents: [{ document: parse(OPERATIONS) }],
    config: { scalars, strictScalars: true, useTypeImports: true },
    plugins: Object.keys(pluginMap).map((name) => ({ [name]: {} })),
    pluginMap,
  });
  const compilerOptions = {
    strict: true,
    module: 'nodenext',
    target: 'es2022',
    types: ['node'],
    skipLibCheck: true,
  };
  writeFileSync(join(dir, 'generated.ts'), generated);
  writeFileSync(join(dir, 'main.ts'), PROGRAM);
  writeFileSync(join(dir, 'package.json'), '{"type": "module"}');
  writeFileSync(join(dir, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  symlinkSync(packagePath('node_modules'), join(dir, 'node_modules'), 'junction');

  const compiler = await run(process.execPath, [
    packagePath('node_modules/typescript/bin/tsc'),
    '-p',
    dir,
  ]).catch((error) => error);
  expect([compiler.code, compiler.stdout]).toEqual([undefined, '']);
  const { agent } = await server.tenant({ name: 'typed' });
  const { stdout } = await run(process.execPath, [join(dir, 'main.js'), server.url, agent.key]);
  expect(stdout).toBe('typed CRITICAL canary_egress true\n');
});
