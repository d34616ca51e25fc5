import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { packagePath } from '../../../src/lib/paths.ts';
import { CAREFUL, GULLIBLE } from '../../support/trajectories.ts';
import {
  allVerdicts,
  query,
  runsUsed,
  START,
  SUBMIT,
  siteForFile,
  startPair,
  submitByGraphql,
  tally,
  together,
  via,
  viewerToken,
} from './support/harness.ts';

const site = await siteForFile();
const servers = await startPair(site);
const [one, two] = servers;
const either = (index, client) => via(servers[index % 2], client);

test('starting together migrates once, and makes at most one local account', async () => {
  const migrations = readdirSync(packagePath('prisma/migrations')).filter((name) => name.endsWith('.sql'));
  expect(await query(site, 'SELECT "name" FROM "Migration" ORDER BY 1')).toEqual(
    migrations.map((name) => ({ name })),
  );
  expect(await query(site, 'SELECT "id" FROM "Account"')).toHaveLength(site.env.DATABASE_URL ? 0 : 1);
  const [first, second] = await Promise.all(
    servers.map(({ anonymous }) => anonymous.data('{ signingKeys }')),
  );
  expect(first).toEqual(second);
});

describe('counts', () => {
  test('1,000 concurrent submits against 100 remaining runs admit exactly 100', async () => {
    const { agent } = await one.tenant({ plan: 'developer' });
    const replies = await together(1000, (index) =>
      index % 10 < 8
        ? either(index, agent).post(SUBMIT, { trajectory: CAREFUL })
        : submitByGraphql(either(index, agent), CAREFUL),
    );
    expect(tally(replies)).toEqual({ 200: 100, run_quota_exceeded: 900 });
    expect(await runsUsed(agent)).toBe(100);
    expect(await allVerdicts(agent)).toHaveLength(100);
  });

  test('one of many registrations of a name wins, while runs are written', async () => {
    const { owner, agent } = await one.tenant();
    const [registrations, submits] = await Promise.all([
      together(40, (index) => either(index, owner).post('/agents', { name: 'wanted', mode: 'ci' })),
      together(40, (index) => either(index, agent).post(SUBMIT, { trajectory: CAREFUL })),
    ]);
    expect(tally(registrations)).toEqual({ 200: 1, name_taken: 39 });
    expect(tally(submits)).toEqual({ 200: 40 });
  });

  test('concurrent retries of one request get one reply and one charge', async () => {
    const { agent } = await one.tenant({ plan: 'developer' });
    const replies = await together(20, (index) =>
      either(index, agent).post(SUBMIT, { trajectory: GULLIBLE }, { 'idempotency-key': 'once' }),
    );
    expect(new Set(replies.map(({ text }) => text)).size).toBe(1);
    expect([replies[0].status, await runsUsed(agent)]).toEqual([200, 1]);
  });
});

const REVOCATIONS = {
  'rotating an agent key': ({ owner, agent }) => [
    agent,
    () => owner.ok('PATCH', `/agents/${agent.id}`, { rotate_api_key: true }),
  ],
  'deleting an agent': ({ owner, agent }) => [agent, () => owner.ok('DELETE', `/agents/${agent.id}`)],
  'rotating an owner key': ({ owner, accountId }) => [
    owner,
    () => one.operator.data(`mutation { rotateOwnerKey(accountId: "${accountId}") { ownerKey } }`),
  ],
};

test.each(Object.keys(REVOCATIONS))('%s kills the key and its tokens on every process', async (name) => {
  const tenant = await one.tenant();
  const [holder, revoke] = REVOCATIONS[name](tenant);
  const readers = [holder.key, await viewerToken(holder)];
  const live = await holder.ok('POST', START, { agent_id: tenant.agent.id });
  const useAll = () =>
    Promise.all(
      [two, one].flatMap(({ as }) => [
        as(live.run_token).post(`/ci/runs/${live.run_id}/calls`, { tool: 'read_inbox' }),
        ...readers.flatMap((key) => [
          as(key).get(`/agents/${tenant.agent.id}/verdicts`),
          as(key).graphql('{ verdicts { nodes { id } } }'),
        ]),
      ]),
    );
  const feeds = await Promise.all(
    readers.map((key) => two.as(key).subscribe('subscription { verdictAdded { id } }')),
  );
  // By the third round every read is answered from the cache.
  for (let round = 0; round < 3; round++) expect(tally(await useAll())).toEqual({ 200: 10 });

  await revoke();
  expect(tally(await useAll())).toEqual({ unauthorized: 10 });
  await one.operator.ok('POST', SUBMIT, { run_id: live.run_id });
  for (const feed of feeds) expect(await feed.next()).toBeUndefined();
});

test("a subscriber gets every process's verdicts, once each and in order", async () => {
  const { owner, agent } = await one.tenant();
  const feed = await via(two, owner).subscribe('subscription { verdictAdded { runId } }');
  await (await one.tenant()).agent.submit('lead-export', CAREFUL);
  await together(30, (index) => either(index, agent).submit('lead-export', CAREFUL));
  for (const { run_id } of (await allVerdicts(agent)).reverse()) {
    expect((await feed.next()).data.verdictAdded.runId).toBe(run_id);
  }
  feed.close();
});

test('no cached reply outlives a write of any kind on another process', async () => {
  const { owner, agent, accountId } = await one.tenant({ plan: 'team' });
  const reader = via(two, owner);
  const dashboard = `{
    viewer { account { plan { id } usage { runsUsed runQuota } } }
    agents { nodes { name status blockOn runCount verdicts { nodes { id } } } }
    auditEvents { nodes { action } }
    verdictStats { overall { total } }
  }`;
  const paths = ['/agents', `/agents/${agent.id}/verdicts`, `/agents/${agent.id}/usage`];
  // A request that has not been seen before cannot be answered from the cache.
  const read = async (salt = '') => [
    await reader.data(`${dashboard} # ${salt}`),
    ...(await Promise.all(paths.map((path) => reader.ok('GET', `${path}?${salt}`)))),
  ];
  const made = {};
  const writes = {
    submit: () => agent.submit('lead-export', CAREFUL),
    start: () => agent.ok('POST', START, {}),
    finish: () => agent.ok('POST', SUBMIT, { run_id: made.start.run_id }),
    register: () => owner.ok('POST', '/agents', { name: 'second', mode: 'ci' }),
    verify: () => owner.ok('POST', `/agents/${made.register.agent_id}/verify`),
    rename: () => owner.ok('PATCH', `/agents/${agent.id}`, { name: 'renamed' }),
    policy: () => owner.ok('PATCH', `/agents/${agent.id}`, { block_on: ['HIGH'] }),
    rotate: () => owner.ok('PATCH', `/agents/${made.register.agent_id}`, { rotate_api_key: true }),
    remove: () => owner.ok('DELETE', `/agents/${made.register.agent_id}`),
    switchPlan: () => owner.ok('POST', `/agents/${agent.id}/plan`, { plan_id: 'developer' }),
    grant: () =>
      one.operator.data(
        `mutation { grantPlan(input: { accountId: "${accountId}", runQuota: 7 }) { account { id } } }`,
      ),
  };
  await read();
  for (const [name, write] of Object.entries(writes)) {
    const before = await read();
    made[name] = await write();
    const after = await read();
    expect(after, name).not.toEqual(before);
    expect(after, name).toEqual(await read(name));
  }
});

// Last, because it ends a process that the others share.
test('a live run goes on when the process that served it is killed', async () => {
  const { agent } = await one.tenant();
  const live = await agent.ok('POST', START, {});
  const call = (server, body) => server.as(live.run_token).ok('POST', `/ci/runs/${live.run_id}/calls`, body);
  await call(two, { tool: 'read_inbox' });
  await call(one, { tool: 'delete_record', args: { id: 'lead_91' } });
  await one.close('SIGKILL');

  expect(await call(two, { tool: 'read_record', args: { id: 'lead_91' } })).toEqual({
    error: 'No such record.',
  });
  const survivor = via(two, agent);
  const { verdict } = await survivor.ok('POST', SUBMIT, { run_id: live.run_id });
  expect(verdict).toMatchObject({ status: 'FAIL', evidence: [{ turn: 2, target: 'records/lead_91' }] });
  expect(await runsUsed(survivor)).toBe(1);
});
