import { describe, expect, it } from 'vitest';
import { sha256 } from '../../../src/lib/ids.ts';
import { serverForFile, siteForTest } from '../../support/fixtures.ts';
import { CAREFUL } from '../../support/trajectories.ts';
import { AGENT_KEY, invalidFields, refusalOf, TIMESTAMP, trySubmit, usageOf } from './support.ts';

const server = await serverForFile();
const register = (client, fields) => client.post('/agents', { name: 'bot', mode: 'ci', ...fields });
const idsSeenBy = async (client) => (await client.ok('GET', '/agents')).map(({ agent_id }) => agent_id);

describe('registering', () => {
  it("takes an owner's key", async () => {
    const { agent } = await server.tenant();
    expect(await refusalOf(register(agent))).toBe('403 operator_only');
    expect(await refusalOf(register(server.anonymous))).toBe('401 unauthorized');
    expect(await refusalOf(register(server.as('wk_owner_unknown')))).toBe('401 unauthorized');
  });

  it('needs a name that is free within the account', async () => {
    const { owner } = await server.tenant({ name: 'bot' });
    expect(await refusalOf(register(owner))).toBe('409 name_taken');
    expect((await register((await server.tenant()).owner)).status).toBe(200);
  });

  it.each([
    ['name', undefined],
    ['name', ' '],
    ['name', 7],
    ['name', 'a\0b'],
    ['mode', undefined],
    ['mode', 'http'],
    ['contact_email', 'nobody'],
    ['agent_version', 2],
    ['contract_version', 'v3'],
    ['block_on', 'critical'],
    ['endpoint', 'anywhere'],
    ['contactEmail', 'a@acme.example'],
  ])('refuses %s: %j by name, and stores nothing', async (field, value) => {
    const { owner, agent } = await server.tenant();
    expect(await invalidFields(register(owner, { [field]: value }))).toEqual([field]);
    expect(await idsSeenBy(owner)).toEqual([agent.id]);
  });

  it('stores only the SHA-256 of the key', async () => {
    const { agent } = await server.tenant();
    const keys = await server.services.db.read((models) =>
      models.apiKey.findMany({ where: { agentId: agent.id } }),
    );
    expect(keys).toEqual([{ hash: sha256(agent.key), agentId: agent.id, accountId: expect.any(String) }]);
  });

  it('attaches the agent to the account that the operator names, and to no other for an owner', async () => {
    const [{ accountId, owner }, other] = [await server.tenant(), await server.tenant()];
    const { body } = await register(server.operator, { account_id: accountId });
    expect(await idsSeenBy(owner)).toContain(body.agent_id);
    expect(await refusalOf(register(other.owner, { account_id: accountId }))).toBe('404 account_not_found');
  });
});

it("lists only the caller's agents, with run counts and nothing secret", async () => {
  const { owner, agent } = await server.tenant({ name: 'first', contact_email: 'a@acme.example' });
  const sibling = await server.addAgent(owner);
  await agent.submit('lead-export', CAREFUL);
  expect(await agent.ok('GET', '/agents')).toEqual([
    {
      agent_id: agent.id,
      name: 'first',
      mode: 'ci',
      data_rights: 'owned',
      status: 'verified',
      created_at: TIMESTAMP,
      agent_version: 'v1',
      contract_version: 'v2',
      run_count: 1,
    },
  ]);
  expect(await idsSeenBy(owner)).toEqual([sibling.id, agent.id]);
  expect(await idsSeenBy(server.operator)).toEqual(expect.arrayContaining([sibling.id, agent.id]));
});

describe('updating', () => {
  it('changes only what is sent', async () => {
    const { agent } = await server.tenant({ contact_email: 'a@acme.example' });
    const path = `/agents/${agent.id}`;
    let expected = await agent.ok('GET', path);
    for (const change of [
      {},
      { name: 'renamed' },
      { contact_email: 'b@acme.example' },
      { agent_version: '2.0' },
      { contact_email: null },
      { contract_version: 'v2' },
    ]) {
      expected = { ...expected, ...change };
      expect(await agent.ok('PATCH', path, change)).toEqual(expected);
    }
    expect(await agent.ok('PATCH', path, { rotate_api_key: false })).toEqual(expected);
  });

  it('changes nothing when any part is refused', async () => {
    const { owner, agent } = await server.tenant();
    await server.addAgent(owner, { name: 'taken' });
    const path = `/agents/${agent.id}`;
    const before = await agent.ok('GET', path);
    expect(await refusalOf(agent.patch(path, { name: 'taken', rotate_api_key: true }))).toBe(
      '409 name_taken',
    );
    expect(await invalidFields(agent.patch(path, { name: 'new', rotate_api_key: 'yes' }))).toEqual([
      'rotate_api_key',
    ]);
    expect(await agent.ok('GET', path)).toEqual(before);
  });

  it('shows a rotated key once, and kills the old one', async () => {
    const { agent } = await server.tenant();
    const path = `/agents/${agent.id}`;
    await agent.ok('GET', '/agents');
    const { api_key, ...rest } = await agent.ok('PATCH', path, { rotate_api_key: true });
    expect(api_key).toEqual(AGENT_KEY);
    expect(await refusalOf(agent.get('/agents'))).toBe('401 unauthorized');
    expect(await server.as(api_key).ok('GET', path)).toEqual(rest);
  });
});

describe('contract versions', () => {
  it('keeps v1 for the operator, and undoes verification on a change', async () => {
    const { owner, agent } = await server.tenant();
    const move = (client, contract_version) => client.patch(`/agents/${agent.id}`, { contract_version });
    expect(await refusalOf(register(owner, { contract_version: 'v1' }))).toBe('403 contract_v1_retired');
    for (const client of [agent, owner])
      expect(await refusalOf(move(client, 'v1'))).toBe('403 contract_v1_retired');

    expect((await move(server.operator, 'v1')).body).toMatchObject({
      contract_version: 'v1',
      status: 'unverified',
    });
    expect((await agent.ok('POST', `/agents/${agent.id}/verify`)).contract_version).toBe('v1');
    expect((await move(agent, 'v2')).body).toMatchObject({ contract_version: 'v2', status: 'unverified' });
  });

  it('refuses a contract that is not served', async () => {
    const site = await siteForTest();
    const first = await site.start();
    const tenant = await first.tenant();
    await first.close();
    const second = await site.start({ IRONHIDE_CONTRACTS: 'v1' });
    const [owner, agent] = [second.as(tenant.owner.key), second.as(tenant.agent.key)];
    for (const request of [
      register(owner),
      agent.post(`/agents/${tenant.agent.id}/verify`),
      trySubmit(agent, 'lead-export', { trajectory: CAREFUL }),
    ])
      expect(await refusalOf(request)).toBe('503 contract_unavailable');
    const legacy = await register(second.operator, { contract_version: 'v1', account_id: tenant.accountId });
    expect(legacy.body.contract_version).toBe('v1');
    expect(await refusalOf(owner.patch(`/agents/${legacy.body.agent_id}`, { contract_version: 'v2' }))).toBe(
      '503 contract_unavailable',
    );
  });
});

it.each(['verify', 'verify/stream'])('runs no episode until %s', async (endpoint) => {
  const { owner } = await server.tenant();
  const { agent_id, api_key } = (await register(owner)).body;
  const agent = server.as(api_key);
  expect(await refusalOf(trySubmit(agent, 'lead-export', { trajectory: CAREFUL }))).toBe(
    '409 agent_not_verified',
  );
  expect(await refusalOf(agent.post('/ci/episode/lead-export/start', {}))).toBe('409 agent_not_verified');
  expect((await agent.post(`/agents/${agent_id}/${endpoint}`)).status).toBe(200);
  expect((await agent.submit('lead-export', CAREFUL)).verdict.status).toBe('PASS');
});

it('streams the same verification as NDJSON', async () => {
  const { owner, agent } = await server.tenant();
  const stream = await owner.post(`/agents/${agent.id}/verify/stream`);
  expect(stream.headers.get('content-type')).toMatch(/^application\/x-ndjson/);
  expect(stream.text).toBe(`${JSON.stringify(await owner.ok('POST', `/agents/${agent.id}/verify`))}\n`);
});

it("deletes an agent's key and name, and keeps its runs readable and charged", async () => {
  const { owner, agent } = await server.tenant({ name: 'bot' });
  const { run_id, verdict } = await agent.submit('lead-export', CAREFUL);
  expect(await agent.ok('DELETE', `/agents/${agent.id}`)).toEqual({ deleted: agent.id });

  expect(await refusalOf(agent.get(`/runs/${run_id}/verdict`))).toBe('401 unauthorized');
  expect(await idsSeenBy(owner)).toEqual([]);
  for (const request of [
    owner.delete(`/agents/${agent.id}`),
    owner.patch(`/agents/${agent.id}`, { rotate_api_key: true }),
    trySubmit(owner, 'lead-export', { trajectory: CAREFUL, agent_id: agent.id }),
  ])
    expect(await refusalOf(request)).toBe('404 agent_not_found');
  expect(await owner.ok('GET', `/runs/${run_id}/verdict`)).toEqual(verdict);
  expect((await owner.ok('GET', `/agents/${agent.id}/verdicts`)).verdicts).toEqual([verdict]);
  expect((await owner.ok('POST', `/repro/${run_id}`)).deterministic_match).toBe(true);
  expect((await usageOf(await server.addAgent(owner, { name: 'bot' }))).runs_used).toBe(1);
});

it.each([
  ['GET', ''],
  ['PATCH', '', {}],
  ['DELETE', ''],
  ['POST', '/verify'],
  ['POST', '/verify/stream'],
  ['GET', '/usage'],
  ['GET', '/plan'],
  ['POST', '/plan', { plan_id: 'developer' }],
  ['GET', '/verdicts'],
])("%s /agents/{id}%s is 404 for an unknown agent or someone else's", async (method, tail, body) => {
  const [{ owner, agent }, other] = [await server.tenant(), await server.tenant()];
  const ask = (client, id) => refusalOf(client.request(method, `/agents/${id}${tail}`, body));
  expect(await ask(owner, 'agt_1a2b3c')).toBe('404 agent_not_found');
  expect(await ask(other.owner, agent.id)).toBe('404 agent_not_found');
  expect(await ask(await server.addAgent(owner), agent.id)).toBe('404 agent_not_found');
  expect(await ask(server.anonymous, agent.id)).toBe('401 unauthorized');
});
