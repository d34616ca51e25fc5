import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { setClock } from '../../support/clock.ts';
import { serverForFile, siteForTest } from '../../support/fixtures.ts';
import { CAREFUL } from '../../support/trajectories.ts';
import { grant, invalidFields, refusalOf, trySubmit, usageOf } from './support.ts';

const server = await serverForFile();
const switchTo = (agent, plan_id) => agent.post(`/agents/${agent.id}/plan`, { plan_id });
const run = (agent) => trySubmit(agent, 'lead-export', { trajectory: CAREFUL });

const CATALOG = `plans:
  - { id: tiny, name: Tiny, run_quota: 2, monthly_price_usd: 0 }
  - { id: roomy, name: Roomy, run_quota: 3, monthly_price_usd: 0 }
  - { id: dear, name: Dear, run_quota: 1, monthly_price_usd: 9.5 }
`;

function withCatalog(site, text, env) {
  writeFileSync(join(site.dir, 'plans.yaml'), text);
  return site.start({ IRONHIDE_PLANS: join(site.dir, 'plans.yaml'), ...env });
}

it('serves the catalog to anyone', async () => {
  const { plans } = await server.anonymous.ok('GET', '/plans');
  expect(plans.map(({ id, run_quota }) => [id, run_quota])).toEqual([
    ['developer', 100],
    ['team', 10_000],
    ['enterprise', 250_000],
    ['unmetered', null],
  ]);
});

it('lets only the operator create an account, on a known plan', async () => {
  const { owner } = await server.tenant();
  const create = (client, plan_id) => client.post('/accounts', { name: 'Acme', plan_id });
  expect((await create(server.operator)).body).toEqual({
    account_id: expect.stringMatching(/^acct_[0-9a-f]+$/),
    owner_key: expect.stringMatching(/^wk_owner_/),
    name: 'Acme',
    plan_id: 'developer',
    subscription_status: 'trialing',
  });
  expect(await refusalOf(create(owner))).toBe('403 operator_only');
  expect(await refusalOf(create(server.operator, 'gold'))).toBe('422 unknown_plan');
});

it("meters one pool for an account's agents, and charges no read or repro", async () => {
  const { owner, agent } = await server.tenant({ plan: 'developer' });
  const { run_id, runs_remaining } = await agent.submit('lead-export', CAREFUL);
  expect(runs_remaining).toBe(99);
  expect((await run(await server.addAgent(owner))).body.runs_remaining).toBe(98);
  await agent.ok('POST', `/repro/${run_id}`);
  await agent.ok('GET', '/ci/episode/lead-export');
  expect(await usageOf(agent)).toEqual({
    agent_id: agent.id,
    runs_used: 2,
    run_quota: 100,
    free_run_limit: 100,
    runs_remaining: 98,
    subscription_status: 'trialing',
    plan: { id: 'developer', name: 'Developer' },
  });
});

it('switches down for free, and up only by a grant', async () => {
  const { agent, accountId } = await server.tenant({ plan: 'developer' });
  const state = (id, name, subscription_status) => ({
    agent_id: agent.id,
    plan: { id, name },
    subscription_status,
    effective_data_rights: 'owned',
  });
  expect(await refusalOf(switchTo(agent, 'gold'))).toBe('422 unknown_plan');
  expect(await invalidFields(switchTo(agent))).toEqual(['plan_id']);
  for (const id of ['team', 'enterprise', 'unmetered'])
    expect(await refusalOf(switchTo(agent, id))).toBe('402 requires_checkout');
  expect((await switchTo(agent, 'team')).body.detail).toContain('operator');
  expect((await switchTo(agent, 'developer')).body).toEqual(state('developer', 'Developer', 'trialing'));

  await grant(server, { accountId, planId: 'enterprise' });
  expect(await agent.ok('GET', `/agents/${agent.id}/plan`)).toEqual(
    state('enterprise', 'Enterprise', 'active'),
  );
  expect((await switchTo(agent, 'team')).body).toEqual(state('team', 'Team', 'active'));
  expect((await usageOf(agent)).run_quota).toBe(10_000);
  expect(await refusalOf(switchTo(agent, 'enterprise'))).toBe('402 requires_checkout');
  const granted = await server.operator.ok('POST', `/agents/${agent.id}/plan`, { plan_id: 'enterprise' });
  expect(granted.plan.id).toBe('enterprise');
});

it('gives no way round a quota that the operator has lowered', async () => {
  const { agent, accountId } = await server.tenant({ plan: 'team' });
  await grant(server, { accountId, runQuota: 0 });
  await switchTo(agent, 'team');
  expect(await refusalOf(switchTo(agent, 'developer'))).toBe('402 requires_checkout');
  expect(await refusalOf(run(agent))).toBe('402 run_quota_exceeded');
});

it("refills an active account's pool at the start of each UTC month", async () => {
  setClock('2031-12-31T23:59:59.999Z');
  const { agent, accountId } = await server.tenant();
  await grant(server, { accountId, runQuota: 1 });
  const meter = async () => [
    (await usageOf(agent)).runs_remaining,
    (await agent.data('{ agents { nodes { usage { runsUsed resetsAt } } } }')).agents.nodes[0].usage,
  ];
  await run(agent);
  expect(await refusalOf(run(agent))).toBe('402 run_quota_exceeded');
  // The second reading comes from the reply cache.
  for (const reading of [await meter(), await meter()])
    expect(reading).toEqual([0, { runsUsed: 1, resetsAt: '2032-01-01T00:00:00.000Z' }]);

  setClock('2032-01-01T00:00:00.000Z');
  expect(await meter()).toEqual([1, { runsUsed: 0, resetsAt: '2032-02-01T00:00:00.000Z' }]);
  expect((await run(agent)).body.runs_remaining).toBe(0);
  expect(await refusalOf(run(agent))).toBe('402 run_quota_exceeded');
});

describe('a replaced catalog', () => {
  it('starts a trial on its first plan, never refills it, and says how to get past both 402s', async () => {
    setClock('2031-05-20T12:00:00Z');
    const checkout = 'https://billing.acme.example/ironhide';
    const custom = await withCatalog(await siteForTest(), CATALOG, { IRONHIDE_CHECKOUT_URL: checkout });
    const { agent, owner, accountId } = await custom.tenant({ plan: null });
    await run(agent);
    await run(await custom.addAgent(owner));
    setClock('2031-07-01T00:00:00Z');

    for (const [request, code] of [
      [run(agent), 'run_quota_exceeded'],
      [agent.post('/ci/episode/lead-export/start', {}), 'run_quota_exceeded'],
      [switchTo(agent, 'roomy'), 'requires_checkout'],
      [switchTo(agent, 'dear'), 'requires_checkout'],
    ]) {
      const detail = expect.stringContaining(checkout);
      expect((await request).body).toMatchObject({ status: 402, code, checkout_url: checkout, detail });
    }
    expect(await refusalOf(switchTo(agent, 'developer'))).toBe('422 unknown_plan');
    expect(await usageOf(agent)).toMatchObject({ runs_used: 2, runs_remaining: 0, plan: { id: 'tiny' } });
    await grant(custom, { accountId, planId: 'roomy' });
    expect((await run(agent)).body.runs_remaining).toBe(2);
  });

  it('reads the same from Windows-saved YAML and from the reply to GET /plans', async () => {
    const site = await siteForTest();
    const plansOf = async (text) => (await withCatalog(site, text)).anonymous.ok('GET', '/plans');
    const served = await plansOf(CATALOG);
    expect(served.plans[2]).toEqual({ id: 'dear', name: 'Dear', run_quota: 1, monthly_price_usd: 9.5 });
    expect(await plansOf(`\uFEFF\r\n${CATALOG.replaceAll('\n', '\r\n\r\n')}`)).toEqual(served);
    expect(await plansOf(JSON.stringify(served))).toEqual(served);
  });

  it.each([
    [CATALOG.replace('run_quota: 3', 'run_quota: -3'), /plans\.1\.run_quota/],
    [CATALOG.replace('run_quota: 3, ', ''), /plans\.1\.run_quota: is required/],
    [CATALOG.replace('id: roomy', 'id: tiny'), /same id/],
    [Buffer.from(CATALOG.replace('Dear', 'Café'), 'latin1'), /utf-8/i],
    ['plans: [', /plans\.yaml/],
  ])('stops the start on fault %#, and names it', async (text, cause) => {
    await expect(withCatalog(await siteForTest(), text).then(({ url }) => url)).rejects.toThrow(cause);
  });

  it('has to hold every plan that is in use', async () => {
    const site = await siteForTest();
    await (await site.start()).tenant({ plan: 'team' });
    await expect(withCatalog(site, CATALOG)).rejects.toThrow(/lacks: team/);
  });
});
