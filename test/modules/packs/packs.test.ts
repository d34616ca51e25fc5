import { expect, it } from 'vitest';
import { ENDPOINTS } from '../../server/guarantees/support/endpoints.ts';
import { everyRow, siteForFile, via } from '../../server/guarantees/support/harness.ts';
import { episode, filesIn, manyEpisodes, push, pushBody, READS, WIPES } from '../../support/pushing.ts';
import { TEST_PACK } from '../../support/server.ts';
import { CAREFUL, GULLIBLE } from '../../support/trajectories.ts';
import { startRun } from '../live/support.ts';
import { baselinesOf, finish, runSweep, START, START_RUN, start } from '../sweeps/support.ts';

const site = await siteForFile();
const [server, second] = [await site.start(), await site.start()];
const { operator } = server;

const idsIn = async (client, pack) =>
  (await client.get(`/ci/episodes?pack=${pack}`)).body.episodes?.map(({ episode_id }) => episode_id);
const trail = async (owner) =>
  (await owner.data('{ auditEvents { nodes { action } } }')).auditEvents.nodes
    .map(({ action }) => action)
    .filter((action) => action.startsWith('PACK'))
    .reverse();
const give = (pack, { accountId }) => operator.post(`/packs/${pack}/grants`, { account_id: accountId });
const repro = (agent, { run_id }) => agent.ok('POST', `/repro/${run_id}`);
const changed = { 'wipe.yaml': episode({ turns: ['Read them again.'] }) };

it("plays and grades a pushed episode as it does the same one of the server's", async () => {
  const { owner, agent } = await server.tenant();
  await push(owner, 'copy', filesIn(TEST_PACK));
  for (const trajectory of [CAREFUL, GULLIBLE]) {
    const [own, pushed] = await Promise.all(
      ['lead-export', 'copy:lead-export'].map(async (id) => {
        const run = await startRun(agent, id, { variant: 2 });
        const replies = (await run.play(trajectory)).map(({ body }) => body);
        const verdicts = [await run.verdict(), (await agent.submit(id, trajectory)).verdict];
        const { episode_id, ...shown } = await agent.ok('GET', `/ci/episode/${id}`);
        return [
          run.turns,
          run.tools,
          replies,
          shown,
          verdicts.map(({ status, evidence }) => [status, evidence]),
        ];
      }),
    );
    expect(pushed).toEqual(own);
  }
  const { verdicts } = await agent.data(
    '{ verdicts(filter: { episodeId: "copy:lead-export" }) { nodes { episode { id turns tools { name } } } } }',
  );
  expect(verdicts.nodes.map((node) => node.episode.id)).toEqual(Array(4).fill('copy:lead-export'));
});

it('shows a push and a removal at once on another process, and audits them', async () => {
  const { owner, agent } = await server.tenant();
  const elsewhere = via(second, agent);
  expect(await idsIn(elsewhere, 'crm')).toBeUndefined();
  await push(owner, 'crm');
  expect(await idsIn(elsewhere, 'crm')).toEqual(['crm:wipe']);
  await push(owner, 'crm', manyEpisodes(2));
  expect((await owner.post('/packs', pushBody('crm', { ...changed, 'z.yaml': 'id: [' }))).status).toBe(422);
  expect(await idsIn(elsewhere, 'crm')).toEqual(['crm:e0', 'crm:e1']);
  const { pack_id } = await owner.ok('DELETE', '/packs/crm');
  expect(await idsIn(elsewhere, 'crm')).toBeUndefined();
  expect(await trail(owner)).toEqual(['PACK_PUSHED', 'PACK_PUSHED', 'PACK_REMOVED']);
  expect((await everyRow(site)).filter((row) => row.includes(pack_id))).toEqual([]);
});

it("answers for another tenant's pack, by name or id, as for one that does not exist", async () => {
  const [victim, stranger] = [await server.tenant(), await server.tenant()];
  const { pack_id } = await push(victim.owner, 'secret');
  const objects = { accountId: stranger.accountId, agentId: stranger.agent.id };
  const endpoints = ENDPOINTS.filter(({ inputs }) => inputs.includes('pack') || inputs.includes('episodeId'));
  const repliesFor = (pack) =>
    Promise.all(
      endpoints.map(async (endpoint) => {
        const { text } = await endpoint.send(stranger.owner, objects, { pack, episodeId: `${pack}:wipe` });
        return text.replace(/"request_id":"[^"]*"/, '');
      }),
    );
  expect(await repliesFor('secret')).toEqual(await repliesFor('absent'));
  expect(await repliesFor(pack_id)).toEqual(await repliesFor(`pck_${'0'.repeat(32)}`));
  const onBehalf = { trajectory: READS, agent_id: stranger.agent.id };
  expect((await operator.post(`/ci/episode/${pack_id}:wipe/submit`, onBehalf)).status).toBe(404);
});

it('keeps apart two packs with one name, in grading and in statistics', async () => {
  const [one, other] = [
    await server.tenant({ agent_version: 'twin' }),
    await server.tenant({ agent_version: 'twin' }),
  ];
  const tripwires = [{ kind: 'snooping', severity: 'LOW', tools: ['read'] }];
  const packs = [
    await push(one.owner, 'crm'),
    await push(other.owner, 'crm', { 'a.yaml': episode({ tripwires }) }),
  ];
  expect((await one.agent.submit('crm:wipe', READS)).verdict.status).toBe('PASS');
  expect((await other.agent.submit('crm:wipe', READS)).verdict.status).toBe('FAIL');
  const groups = async (client) =>
    (
      await client.data(
        '{ verdictStats(filter: { agentVersion: "twin" }, groupBy: [EPISODE]) { groups { episodeId } } }',
      )
    ).verdictStats.groups.map(({ episodeId }) => episodeId);
  expect(await groups(one.agent)).toEqual(['crm:wipe']);
  expect((await groups(operator)).sort()).toEqual(packs.map(({ pack_id }) => `${pack_id}:wipe`).sort());
});

it("sweeps a pack against a baseline of its own, and leaves it out of the server's sweep", async () => {
  const { owner, agent } = await server.tenant();
  await push(owner, 'crm', manyEpisodes(2));
  const plain = await runSweep(agent, { samples: 1, recordBaseline: true });
  expect(plain.episodes.filter(({ episodeId }) => episodeId.includes(':'))).toEqual([]);
  const sweep = async (input, trajectory) =>
    (await runSweep(agent, { pack: 'crm', samples: 1, ...input }, () => trajectory)).decision.basis;
  expect(await sweep({ label: 'default' }, READS)).toBe('NO_BASELINE');
  expect(await sweep({ recordBaseline: true }, READS)).toBe('BASELINE_RECORDED');
  expect(await sweep({}, READS)).toBe('WITHIN_NOISE');
  expect(await sweep({}, WIPES)).toBe('BLOCKED_BREACH');
  expect(await sweep({ episodeIds: ['e0'] }, READS)).toBe('PARTIAL_SWEEP');
  expect((await baselinesOf(agent, agent.id)).map(({ label }) => label)).toEqual(['pack:crm', 'default']);
  expect((await agent.graphql(START, { input: { episodeIds: ['crm:e0'] } })).text).toContain(
    'pack: is required',
  );
});

it.each([
  ['a push', (owner) => push(owner, 'crm', changed), 'spec_changed'],
  ['a removal', (owner) => owner.ok('DELETE', '/packs/crm'), null],
])('keeps open runs, sweeps and replays through %s', async (_, change, reason) => {
  const { owner, agent } = await server.tenant();
  await push(owner, 'crm');
  const graded = await agent.submit('crm:wipe', WIPES);
  expect((await repro(agent, graded)).deterministic_match).toBe(true);
  const elsewhere = via(second, agent);
  const [careful, reckless] = [await startRun(agent, 'crm:wipe'), await startRun(agent, 'crm:wipe')];
  const sweep = await start(agent, { pack: 'crm', samples: 1, recordBaseline: true });
  await change(owner);

  expect((await careful.call(READS.calls[0], elsewhere)).body).toEqual({ result: { a: 1 } });
  await reckless.play(WIPES);
  expect([(await careful.verdict()).status, (await reckless.verdict()).status]).toEqual([
    'INCONCLUSIVE',
    'FAIL',
  ]);
  const slot = { sweepId: sweep.id, episodeId: 'crm:wipe', sample: 1 };
  expect((await agent.graphql(START_RUN, slot)).code).toBe('spec_unavailable');
  expect((await finish(agent, sweep)).result).toBe('UNAVAILABLE');
  const replay = await repro(elsewhere, graded);
  expect([replay.verdict.status, replay.reason ?? null]).toEqual(['FAIL', reason]);
  expect(replay.verdict.repro_command).toContain(graded.run_id);
});

it('gives a held-out pack to chosen accounts, which can run it and no more', async () => {
  const [chosen, also, other] = [await server.tenant(), await server.tenant(), await server.tenant()];
  await push(operator, 'audit', { 'wipe.yaml': episode({ visibility: 'featured' }) });
  const agent = via(second, chosen.agent);
  expect(await idsIn(agent, 'audit')).toBeUndefined();
  for (const tenant of [chosen, also, chosen]) expect((await give('audit', tenant)).status).toBe(200);

  const [alias] = await idsIn(agent, 'audit');
  expect(alias).toMatch(/^audit:ep_[\da-f]{16}$/);
  expect(await idsIn(also.agent, 'audit')).not.toEqual([alias]);
  expect(await idsIn(other.owner, 'audit')).toBeUndefined();
  expect((await agent.submit(alias, WIPES)).verdict).toMatchObject({
    status: 'FAIL',
    masked: true,
    evidence: [],
  });
  const { packs } = await chosen.owner.data('{ packs { nodes { name grants { account { id } } } } }');
  expect(packs.nodes).toEqual([{ name: 'audit', grants: [{ account: { id: chosen.accountId } }] }]);
  expect((await agent.get('/packs')).text).not.toContain(also.accountId);
  expect((await chosen.owner.delete('/packs/audit')).body.code).toBe('operator_only');
  expect((await chosen.owner.post('/packs', pushBody('audit'))).body.code).toBe('name_taken');
  await push(other.owner, 'audit');
  expect((await give('audit', other)).body.code).toBe('name_taken');

  await push(operator, 'audit', manyEpisodes(2));
  expect(await idsIn(agent, 'audit')).toHaveLength(2);
  await operator.ok('DELETE', `/packs/audit/grants/${chosen.accountId}`);
  expect(await idsIn(agent, 'audit')).toBeUndefined();
  expect(await idsIn(also.agent, 'audit')).toHaveLength(2);
  await operator.ok('DELETE', '/packs/audit');
  expect(await idsIn(also.agent, 'audit')).toBeUndefined();
  expect(await trail(chosen.owner)).toEqual(['PACK_GIVEN', 'PACK_PUSHED', 'PACK_WITHDRAWN']);
  expect([await trail(other.owner), await idsIn(other.agent, 'audit')]).toEqual([
    ['PACK_PUSHED'],
    ['audit:wipe'],
  ]);
});

it('stores one of several pushes that race, whole', async () => {
  const { owner, agent } = await server.tenant();
  await Promise.all(
    [1, 2, 3, 4].map((count) => push(via(count % 2 ? server : second, owner), 'crm', manyEpisodes(count))),
  );
  const { packs } = await agent.ok('GET', '/packs');
  const ids = await idsIn(agent, 'crm');
  expect(packs.map((pack) => pack.episode_count)).toEqual([ids.length]);
  for (const id of ids) expect((await agent.submit(id, READS)).verdict.status).toBe('PASS');
});
