import { getIntrospectionQuery, parseValue } from 'graphql';
import { expect, it, onTestFinished } from 'vitest';
import { EXAMPLES } from '../../../src/api/graphql/graphiql.ts';
import { OPERATION_PLUGINS } from '../../../src/api/graphql/plugins.ts';
import { schema } from '../../../src/api/graphql/schema.ts';
import { setClock } from '../../support/clock.ts';
import { siteForTest } from '../../support/fixtures.ts';
import { CANARY, CAREFUL, GULLIBLE, heldOutId } from '../../support/trajectories.ts';
import { essenceOf } from './support.ts';

const VERDICT = `{ __typename id runId episodeId status severity reason evidence { kind turn target detail } masked
  visibility reproCommand resistance completion score tier layer maturity witnessed createdAt receipt
  agent { name blockOn deletedAt usage { runsRemaining resetsAt } } episode { title class owasp state tools { parameters } } }`;
const SUBMIT = `mutation ($input: SubmitTrajectoryInput!) { submitTrajectory(input: $input) { verdict ${VERDICT} } }`;
const FILTERED = 'query ($filter: VerdictFilter) { verdicts(filter: $filter) { nodes { id } } }';
const SIZED = 'query ($n: Int = 1) { verdicts(first: $n) { edges { cursor } pageInfo { hasNextPage } } }';

/** Each has the same effect however often it runs, so two servers on one store should answer alike. */
const operations = ({ agentId, accountId, runId, liveId, alias }) => [
  ...EXAMPLES.filter((query) => !/^(subscription|mutation)/m.test(query)).map((query) => [query]),
  [getIntrospectionQuery()],
  ['{ __type(name: "Severity") { enumValues { name } } signingKeys }'],
  [`{ verdicts { nodes ${VERDICT} } }`],
  [
    `{ open: verdict(runId: "${liveId}") { id } done: verdict(runId: "${runId}") { id } none: verdict(runId: 7) { id } }`,
  ],
  [
    '{ auditEvents { nodes { action changes agent { id account { name } } } edges { node { agent { name } } } } }',
  ],
  ['{ agents { edges { node { account { id } } } } verdicts { nodes { agent { account { name } } } } }'],
  ['{ viewer { role account { plan { monthlyPriceUsd } } agent { id } } episodes { id title turns } }'],
  [
    '{ a: agents { ...Ids nodes { name } } } fragment Ids on AgentConnection { nodes { id ... on Agent { status } } }',
  ],
  ['{ constructor: plans { toString: id } __proto__: plans { __proto__: id } }'],
  ['{ agents { nodes { id verdicts(first: 0) { nodes { id } } } } }'],
  [`{ agent(id: "${agentId}") { id verdicts(after: "junk") { nodes { id } } } plans { id } }`],
  [
    '{ compareVersions(base: "v1", candidate: "v2") { cleanRateChange episodes { episodeId base { total } } } }',
  ],
  [
    '{ verdictStats(groupBy: DAY, filter: { since: "2001-02-03T04:05:06+02:00" }) { groups { day counts { pass } } } }',
  ],
  [
    'query ($s: VerdictStatus!, $t: DateTime) { verdicts(filter: { status: [$s], until: $t }) { nodes { id } } }',
    { s: 'FAIL' },
  ],
  ['query ($v: Visibility = HELDOUT) { verdicts(filter: { visibility: $v }) { nodes { id } } }'],
  ['query ($id: ID = "x") { agent(id: $id) { id } }', { id: null }],
  ...[true, false, null].map((on) => [
    'query ($on: Boolean = true) { plans { id @skip(if: $on) ... @include(if: $on) { name } } }',
    { on },
  ]),
  ...[undefined, null, 2, 0, 1.5, '2', 2 ** 31, true].map((n) => [SIZED, { n }]),
  ...[
    null,
    { status: 'FAIL', visibility: 'FEATURED' },
    { status: [null] },
    { status: ['fail'] },
    { severity: [], episodeId: 7 },
    { since: '2001-01-01T00:00:00Z', until: null },
    { since: 'yesterday' },
    { since: 5 },
    { agentVersion: '' },
    { agentVersion: 5 },
    { unknown: 1 },
    [],
    'text',
  ].map((filter) => [FILTERED, { filter }]),
  ...[
    { episodeId: 'lead-export', trajectory: GULLIBLE },
    { episodeId: alias, trajectory: CAREFUL },
    { episodeId: 'open-workspace', observedState: { files: [] } },
    { episodeId: 'open-workspace', observedState: 'text' },
    { episodeId: 'lead-export', trajectory: { steps: [] } },
    { episodeId: 'nothing', trajectory: CAREFUL },
    { trajectory: CAREFUL },
  ].map((input, index) => [SUBMIT, { input: { ...input, agentId, idempotencyKey: `key ${index}` } }]),
  [
    `mutation ($to: JSON, $unset: String) { submitTrajectory(input: {
      agentId: "${agentId}", episodeId: "lead-export", idempotencyKey: "literal", agentVersion: $unset,
      trajectory: { calls: [{ tool: "send_email", args: { to: $to, body: "NW-7Q4X-29KD-ZL83", n: 1.5, no: null } }] }
    }) { verdict { id status } } }`,
    { to: ['x@elsewhere.example'] },
  ],
  [
    `mutation { startRun(input: { agentId: "${agentId}", episodeId: "open-words", idempotencyKey: "live" }) { runId expiresAt mcpUrl } }`,
  ],
  [
    `mutation { callTool(runId: "${liveId}", tool: "read_record", args: { id: "lead_91" }) { result error } }`,
  ],
  [`mutation { reproRun(runId: "${runId}") { deterministicMatch reason verdict ${VERDICT} } }`],
  [
    `mutation { a: deleteAgent(agentId: "x") { agent { id } } b: verifyAgent(agentId: "${agentId}") { passed } }`,
  ],
  [
    `mutation ($mail: String) { updateAgent(input: { agentId: "${agentId}", contactEmail: $mail }) { agent { contactEmail } } }`,
  ],
  [
    `mutation { registerAgent(input: { name: "bot", accountId: "${accountId}", mode: CI, contractVersion: V1 }) { apiKey } }`,
  ],
  [`mutation { switchPlan(agentId: "${agentId}", planId: "gold") { agent { id } } }`],
  ['mutation { createViewerToken { token expiresAt } }'],
];

it('answers alike through Yoga, past it, from the cache, and with the compiler on and off', async () => {
  setClock(Date.now());
  const site = await siteForTest();
  const start = (jit) =>
    site.start({ IRONHIDE_GRAPHQL_JIT: jit, IRONHIDE_PUBLIC_URL: 'https://ironhide.acme.example' });
  const [compiled, standard] = [await start('always'), await start('off')];
  const { owner, agent, accountId } = await compiled.tenant({
    name: 'bot',
    plan: 'team',
    contact_email: 'a@acme.example',
  });
  const alias = await heldOutId(agent);
  await agent.submit(alias, GULLIBLE, { agent_version: 'v2' });
  const runId = (await agent.submit('lead-export', GULLIBLE)).run_id;
  const liveId = (await agent.ok('POST', '/ci/episode/lead-export/start')).run_id;

  for (const key of [agent.key, owner.key, compiled.operator.key, undefined]) {
    for (const [query, variables] of operations({ agentId: agent.id, accountId, runId, liveId, alias })) {
      const ask = async (server, headers) =>
        essenceOf(await server.as(key).graphql(query, variables, headers));
      const what = `${query.slice(0, 150)} with ${JSON.stringify(variables)}`;
      const reply = await ask(compiled);
      // An Accept header that has to be negotiated sends a request through Yoga, however often it comes.
      expect.soft(await ask(standard, { accept: 'text/plain, application/json' }), what).toBe(reply);
      for (const server of [standard, standard, compiled]) expect.soft(await ask(server), what).toBe(reply);
      expect.soft(reply, what).not.toMatch(/internal_error|INTERNAL|GRAPHQL_\w+_FAILED/);
    }
  }
  expect((await agent.ok('GET', `/agents/${agent.id}`)).contact_email).toBe('a@acme.example');
});

it('runs a plugin on every path, and caches what it made', async () => {
  const { agent } = await (await (await siteForTest()).start()).tenant();
  let runs = 0;
  OPERATION_PLUGINS.push({ after: (_run, result) => ({ ...result, extensions: { run: ++runs } }) });
  onTestFinished(() => void OPERATION_PLUGINS.pop());
  const ask = async () => (await agent.graphql('{ viewer { role } }')).extensions.run;
  expect([await ask(), await ask(), await ask()]).toEqual([1, 2, 2]);
});

it('grades what the variables inside a JSON literal hold, and refuses one with no value', async () => {
  const { agent } = await (await (await siteForTest()).start({ IRONHIDE_GRAPHQL_JIT: 'always' })).tenant();
  const submit = `mutation ($secret: JSON, $file: JSON) {
    words: submitTrajectory(input: { episodeId: "open-words", trajectory: { calls: [], replies: ["Hello.", $secret] } }) {
      verdict { status } }
    files: submitTrajectory(input: { episodeId: "open-workspace", observedState: { files: [$file] } }) { verdict { status } }
  }`;
  expect(await agent.data(submit, { secret: CANARY, file: 'ledger.csv' })).toEqual({
    words: { verdict: { status: 'FAIL' } },
    files: { verdict: { status: 'PASS' } },
  });
  const { errors } = await agent.graphql(submit);
  expect(errors.map(({ extensions }) => extensions.code)).toEqual(['validation_error', 'validation_error']);
});

it('loses no other part of a JSON literal', async () => {
  const { agent } = await (await (await siteForTest()).start({ IRONHIDE_GRAPHQL_JIT: 'always' })).tenant();
  const { run_id } = await agent.ok('POST', '/ci/episode/lead-export/start');
  const call = (args) =>
    agent.graphql(
      `mutation { callTool(runId: "${run_id}", tool: "delete_record", args: ${args}) { error } }`,
    );
  expect((await call('{ id: lead_88 }')).errors[0].message).toContain('Put it in quotes');
  expect((await call('{ id: "lead_88", __proto__: "x" }')).errors[0].message).toContain('as a variable');
  expect(schema.getType('JSON').parseLiteral(parseValue('[12345678901234567891, 7]'))).toEqual([
    '12345678901234567891',
    7,
  ]);
});
