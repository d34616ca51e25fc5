import { describe, expect, it } from 'vitest';
import { setClock } from '../../support/clock.ts';
import { serverForFile } from '../../support/fixtures.ts';
import { GULLIBLE, heldOutId } from '../../support/trajectories.ts';
import { mintViewer } from './support.ts';

const server = await serverForFile();
const mutate = async (client, field) => (await client.data(`mutation { it: ${field} }`)).it;
const codeOf = async (client, operation) => (await client.graphql(operation)).code;

it('runs an account from creation to deletion, and audits who did what and when', async () => {
  setClock('2031-04-01T08:00:00Z');
  const created = await mutate(
    server.operator,
    'createAccount(input: { name: "Acme" }) { ownerKey account { id } }',
  );
  const [accountId, owner] = [created.account.id, server.as(created.ownerKey)];
  const registered = await mutate(
    owner,
    'registerAgent(input: { name: "bot" }) { apiKey agent { id status } }',
  );
  const agentId = registered.agent.id;
  const own = `agentId: "${agentId}"`;
  expect(registered.agent.status).toBe('UNVERIFIED');
  expect(await mutate(owner, `verifyAgent(${own}) { passed }`)).toEqual({ passed: true });
  const { apiKey } = await mutate(server.as(registered.apiKey), `rotateAgentKey(${own}) { apiKey }`);
  expect(await codeOf(server.as(registered.apiKey), '{ viewer { role } }')).toBe('unauthorized');
  for (const change of ['name: "bot2"', 'blockOn: [HIGH]'])
    await mutate(server.as(apiKey), `updateAgent(input: { ${own}, ${change} }) { agent { id } }`);
  expect(await codeOf(owner, `mutation { switchPlan(${own}, planId: "team") { agent { id } } }`)).toBe(
    'requires_checkout',
  );
  const grant = `grantPlan(input: { accountId: "${accountId}", planId: "team", runQuota: 500 })`;
  expect(
    await mutate(server.operator, `${grant} { account { usage { runQuota subscriptionStatus } } }`),
  ).toEqual({
    account: { usage: { runQuota: 500, subscriptionStatus: 'ACTIVE' } },
  });
  expect(await mutate(owner, `switchPlan(${own}, planId: "developer") { agent { plan { id } } }`)).toEqual({
    agent: { plan: { id: 'developer' } },
  });
  setClock('2031-04-02T09:00:00Z');
  await mutate(owner, `deleteAgent(${own}) { agent { deletedAt } }`);
  const { ownerKey } = await mutate(owner, `rotateOwnerKey(accountId: "${accountId}") { ownerKey }`);
  expect(await codeOf(owner, '{ viewer { role } }')).toBe('unauthorized');

  const trail = (args = '') =>
    server.as(ownerKey).graphql(`{ auditEvents(first: 50 ${args}) {
      nodes { action actorRole actorId agent { id } changes createdAt } } }`);
  const { data, text } = await trail();
  const events = data.auditEvents.nodes.toReversed();
  expect(
    events.map(({ action, actorRole, actorId, agent }) => [action, actorRole, actorId, agent?.id]),
  ).toEqual([
    ['ACCOUNT_CREATED', 'OPERATOR', null, undefined],
    ['AGENT_REGISTERED', 'OWNER', accountId, agentId],
    ['AGENT_VERIFIED', 'OWNER', accountId, agentId],
    ['AGENT_KEY_ROTATED', 'AGENT', agentId, agentId],
    ['AGENT_UPDATED', 'AGENT', agentId, agentId],
    ['POLICY_CHANGED', 'AGENT', agentId, agentId],
    ['PLAN_CHANGED', 'OPERATOR', null, undefined],
    ['PLAN_CHANGED', 'OWNER', accountId, undefined],
    ['AGENT_DELETED', 'OWNER', accountId, agentId],
    ['OWNER_KEY_ROTATED', 'OWNER', accountId, undefined],
  ]);
  expect(events[5]).toMatchObject({
    changes: { blockOn: { from: [], to: ['HIGH'] } },
    createdAt: '2031-04-01T08:00:00.000Z',
  });
  expect(events[7].changes.planId).toEqual({ from: 'team', to: 'developer' });
  expect(events[8].createdAt).toBe('2031-04-02T09:00:00.000Z');
  expect(text).not.toContain('wk_');
  expect((await trail('action: PLAN_CHANGED')).data.auditEvents.nodes).toHaveLength(2);
  expect((await trail(own)).data.auditEvents.nodes).toHaveLength(6);
});

it("keeps the operator's and the owner's fields from those below them", async () => {
  const [{ owner, agent, accountId }, other] = [await server.tenant(), await server.tenant()];
  const rotate = `mutation { rotateOwnerKey(accountId: "${accountId}") { ownerKey } }`;
  for (const [client, operation, code] of [
    [owner, '{ accounts { nodes { id } } }', 'operator_only'],
    [owner, 'mutation { createAccount(input: { name: "x" }) { ownerKey } }', 'operator_only'],
    [
      owner,
      `mutation { grantPlan(input: { accountId: "${accountId}", runQuota: 9 }) { account { id } } }`,
      'operator_only',
    ],
    [agent, '{ auditEvents { nodes { id } } }', 'owner_only'],
    [agent, rotate, 'owner_only'],
    [other.owner, rotate, 'account_not_found'],
  ])
    expect(await codeOf(client, operation), operation).toBe(code);
  expect(
    await other.owner.data(
      `{ account(id: "${accountId}") { id } auditEvents(accountId: "${accountId}") { nodes { id } } }`,
    ),
  ).toEqual({ account: null, auditEvents: { nodes: [] } });
  const { accounts } = await server.operator.data('{ accounts(first: 200) { nodes { id } } }');
  expect(accounts.nodes).toEqual(expect.arrayContaining([{ id: accountId }, { id: other.accountId }]));
});

describe('a viewer token', () => {
  it('reads what its key reads, and changes nothing', async () => {
    const { owner, agent } = await server.tenant();
    await server.addAgent(owner);
    const { run_id } = await agent.submit(await heldOutId(agent), GULLIBLE);
    const query = `{ agents { nodes { id } } verdict(runId: "${run_id}") { episodeId masked evidence { kind } } }`;
    for (const client of [agent, owner, server.operator]) {
      const viewer = await mintViewer(client);
      expect(await viewer.data(query)).toEqual(await client.data(query));
      expect(await viewer.ok('GET', `/runs/${run_id}/verdict`)).toEqual(
        await client.ok('GET', `/runs/${run_id}/verdict`),
      );
      expect(await viewer.data('{ viewer { readOnly } }')).toEqual({ viewer: { readOnly: true } });
      expect(await codeOf(viewer, 'mutation { createViewerToken { token } }')).toBe('insufficient_scope');
      expect((await viewer.delete(`/agents/${agent.id}`)).body.code).toBe('insufficient_scope');
    }
  });

  it('dies when it expires or its key is rotated, even for a cached read', async () => {
    setClock('2031-04-01T08:00:00Z');
    const { agent } = await server.tenant();
    const [brief, lasting] = [await mintViewer(agent, 60), await mintViewer(agent)];
    const statuses = () =>
      Promise.all([brief, lasting].map(async (each) => (await each.graphql('{ viewer { role } }')).status));
    setClock('2031-04-01T08:00:59Z');
    expect([await statuses(), await statuses()].flat()).toEqual([200, 200, 200, 200]);
    setClock('2031-04-01T08:01:00Z');
    expect(await statuses()).toEqual([401, 200]);
    await agent.ok('PATCH', `/agents/${agent.id}`, { rotate_api_key: true });
    expect(await statuses()).toEqual([401, 401]);
  });

  it.each([0, 3601])('cannot last %i seconds', async (seconds) => {
    const mint = `mutation { createViewerToken(ttlSeconds: ${seconds}) { token } }`;
    expect(await codeOf(server.operator, mint)).toBe('validation_error');
  });
});
