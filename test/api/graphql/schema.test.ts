import { buildClientSchema, getIntrospectionQuery, isIntrospectionType } from 'graphql';
import { expect, it } from 'vitest';
import { EXAMPLES } from '../../../src/api/graphql/graphiql.ts';
import { serverForFile } from '../../support/fixtures.ts';
import { CAREFUL, GULLIBLE, heldOutId } from '../../support/trajectories.ts';

const server = await serverForFile();
const schema = buildClientSchema(await server.anonymous.data(getIntrospectionQuery()));

const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());

/** A REST reply as GraphQL spells it. */
const respelled = (reply, ownId) =>
  Object.fromEntries(
    Object.entries(reply).map(([name, value]) => {
      if (name === 'created_at') return ['createdAt', new Date(value).toISOString()];
      const isEnum = /^(mode|data_rights|contract_version|maturity|visibility|.*status)$/.test(name);
      return [name === ownId ? 'id' : camelCase(name), isEnum ? value.toUpperCase() : value];
    }),
  );

const selectionOf = (value) =>
  value && typeof value === 'object'
    ? Array.isArray(value)
      ? selectionOf(value[0])
      : `{ ${Object.entries(value).map(([name, child]) => name + selectionOf(child))} }`
    : '';

const expectField = async (client, field, expected) =>
  expect((await client.data(`{ it: ${field} ${selectionOf(expected)} }`)).it).toEqual(expected);

it('describes every type, field, argument and enum value', () => {
  const parts = Object.values(schema.getTypeMap())
    .filter((type) => !isIntrospectionType(type))
    .flatMap((type) => {
      const members = type.getValues?.() ?? Object.values(type.getFields?.() ?? {});
      return [type, ...members, ...members.flatMap(({ args = [] }) => args)].map((part) => [type, part]);
    });
  expect(parts.length).toBeGreaterThan(300);
  expect(
    parts.filter(([, part]) => !part.description?.trim()).map(([type, part]) => `${type}.${part.name}`),
  ).toEqual([]);
});

it('has a query or mutation for each REST route that is about data', async () => {
  const twins = {
    verifyAgentStream: 'verifyAgent',
    getUsage: 'agent',
    getPlan: 'agent',
    getReceipt: 'verdict',
    getTranscript: 'verdict',
    submit: 'submitTrajectory',
    mcp: 'callTool',
  };
  const { paths } = await server.anonymous.ok('GET', '/openapi.json');
  const fields = { ...schema.getQueryType().getFields(), ...schema.getMutationType().getFields() };
  const withNoTwin = Object.entries(paths).filter(([, methods]) =>
    Object.values(methods).some(
      ({ operationId: id }) =>
        !fields[twins[id] ?? id.replace(/^(?:get|list)(.)/, (_, first) => first.toLowerCase())],
    ),
  );
  expect(withNoTwin.map(([path]) => path).sort()).toEqual([
    '/healthz',
    '/livez',
    '/metrics',
    '/openapi.json',
  ]);
});

it('serves each REST field under its camelCase name, with the same value', async () => {
  const { agent } = await server.tenant({
    plan: 'developer',
    contact_email: 'a@acme.example',
    block_on: ['LOW'],
  });
  const rest = (path) => agent.ok('GET', path);
  for (const episodeId of ['lead-export', await heldOutId(agent)]) {
    const { run_id } = await agent.submit(episodeId, GULLIBLE);
    const verdict = respelled(await rest(`/runs/${run_id}/verdict`), 'verdict_id');
    if (verdict.masked) delete verdict.evidence;
    await expectField(agent, `verdict(runId: "${run_id}")`, verdict);
    const { episode } = await agent.data(
      `{ episode(id: "${episodeId}") { id tier visibility title class owasp turns freshTurns state tools { name description parameters } } }`,
    );
    expect(episode).toEqual({
      state: null,
      ...respelled(await rest(`/ci/episode/${episodeId}`), 'episode_id'),
    });
  }
  await expectField(agent, `agent(id: "${agent.id}")`, {
    ...respelled(await rest(`/agents/${agent.id}`), 'agent_id'),
    usage: respelled(await rest(`/agents/${agent.id}/usage`)),
    plan: (await rest(`/agents/${agent.id}/plan`)).plan,
  });
  await expectField(
    server.anonymous,
    'plans',
    (await rest('/plans')).plans.map((plan) => respelled(plan)),
  );
  await expectField(
    agent,
    'episodes',
    (await rest('/ci/episodes')).episodes.map((row) => respelled(row, 'episode_id')),
  );
});

it.each(EXAMPLES.map((query) => [/^(?:query|mutation|subscription) (\w+)/m.exec(query)[1], query]))(
  'runs the GraphiQL example %s',
  async (_name, query) => {
    const { owner, agent } = await server.tenant();
    const stream = /^subscription/m.test(query) && (await owner.subscribe(query));
    await agent.submit('lead-export', GULLIBLE);
    await agent.submit('lead-export', CAREFUL);
    const result = stream ? await stream.next().finally(stream.close) : (await owner.graphql(query)).body;
    expect(result).toEqual({ data: expect.any(Object) });
    expect(JSON.stringify(result)).not.toMatch(/"(nodes|groups)":\[\]/);
  },
);
