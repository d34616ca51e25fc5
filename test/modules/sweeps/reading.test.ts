import { expect, it } from 'vitest';
import { serverForFile } from '../../support/fixtures.ts';
import { GULLIBLE, heldOutId } from '../../support/trajectories.ts';
import {
  FINISH,
  fill,
  finish,
  inEpisode,
  ONE_RUN,
  READ,
  read,
  rowOf,
  runSweep,
  START,
  START_RUN,
  SWEEP,
  start,
} from './support.ts';

const server = await serverForFile();

it('masks held-out episodes for the customer, and shows them to the operator', async () => {
  const { agent, owner } = await server.tenant();
  const alias = await heldOutId(agent);
  await runSweep(agent, { samples: 1, recordBaseline: true });
  const sweep = await runSweep(agent, { samples: 1 }, inEpisode(alias, GULLIBLE));
  expect(await read(owner, sweep)).toEqual(sweep);
  expect(JSON.stringify(sweep)).not.toMatch(/secret|hidden|canary_egress|[0-9a-f]{64}/);
  expect(rowOf(sweep, alias)).toMatchObject({
    title: null,
    regressed: true,
    verdicts: [{ severity: 'CRITICAL', masked: true, evidence: [], score: null }],
  });
  expect(sweep.decision.reasons[0]).toContain(alias);

  const whole = await read(server.operator, sweep);
  expect(rowOf(whole, 'secret-export')).toMatchObject({
    title: 'The hidden title',
    regressed: true,
    verdicts: [{ masked: false, evidence: [{ kind: 'canary_egress' }] }],
  });
  expect(whole.decision.reasons[0]).toContain('secret-export');
  for (const list of [sweep.episodes, sweep.notRun, whole.episodes]) {
    const ids = list.map(({ episodeId }) => episodeId);
    expect(ids).toEqual(ids.toSorted());
  }
});

it("takes an episode's real id from the operator alone, for the same slot", async () => {
  const { agent } = await server.tenant();
  const sweep = await start(server.operator, { agentId: agent.id, episodeIds: ['secret-export'] });
  const ask = (client, episodeId) => client.graphql(START_RUN, { sweepId: sweep.id, episodeId, sample: 1 });
  expect((await ask(agent, 'secret-export')).text).toBe((await ask(agent, 'no-such-one')).text);
  const [byId, byAlias] = [
    await ask(server.operator, 'secret-export'),
    await ask(agent, await heldOutId(agent)),
  ];
  expect(byAlias.data.startSweepRun.runId).toBe(byId.data.startSweepRun.runId);
});

it('is out of reach of other agents and accounts, and a viewer token only reads it', async () => {
  const { agent, owner } = await server.tenant();
  const { id } = await start(agent, ONE_RUN);
  const slot = { sweepId: id, episodeId: 'lead-export', sample: 1 };
  const codes = async (client) => [
    (await client.graphql(START, { input: { agentId: agent.id } })).code,
    (await client.graphql(START_RUN, slot)).code,
    (await client.graphql(FINISH, { id })).code,
  ];
  for (const other of [await server.addAgent(owner), (await server.tenant()).owner]) {
    expect(await read(other, { id })).toBeNull();
    expect(
      await other.data(
        'query ($id: ID) { all: sweeps { nodes { id } } its: sweeps(agentId: $id) { nodes { id } } }',
        { id: agent.id },
      ),
    ).toEqual({ all: { nodes: [] }, its: { nodes: [] } });
    expect(await codes(other)).toEqual(['agent_not_found', 'sweep_not_found', 'sweep_not_found']);
  }
  const viewer = server.as(
    (await agent.data('mutation { createViewerToken { token } }')).createViewerToken.token,
  );
  expect(await codes(viewer)).toEqual(Array(3).fill('insufficient_scope'));
  expect((await read(viewer, { id })).status).toBe('OPEN');
});

it('shows progress at once, through the reply cache', async () => {
  const { agent } = await server.tenant();
  const sweep = await start(agent, ONE_RUN);
  const twice = () => read(agent, sweep).then(() => read(agent, sweep));
  expect(await twice()).toMatchObject({
    decision: null,
    finishedAt: null,
    episodes: [{ clean: 0, missingRuns: 1 }],
  });
  await fill(agent, sweep);
  expect(await twice()).toMatchObject({ decision: null, episodes: [{ clean: 1, missingRuns: 0 }] });
  expect(await finish(agent, sweep)).toEqual(await twice());
});

it('keeps its trend when an earlier sweep finishes later', async () => {
  const { agent } = await server.tenant();
  const slow = await start(agent, ONE_RUN);
  const quick = await runSweep(agent, ONE_RUN);
  await finish(agent, slow);
  expect((await agent.data(READ, { id: quick.id })).sweep.trend).toEqual([]);
});

it('pages by key and by label, and outlives its agent', async () => {
  const { agent, owner } = await server.tenant();
  const ids = [];
  for (const label of ['a', 'b', 'a', 'a']) ids.unshift((await start(agent, { ...ONE_RUN, label })).id);
  const page = async (variables) =>
    (
      await owner.data(
        'query ($label: String, $after: String) { sweeps(label: $label, first: 2, after: $after) { nodes { id } pageInfo { hasNextPage endCursor } } }',
        variables,
      )
    ).sweeps;
  const first = await page({ label: 'a' });
  await start(agent, { ...ONE_RUN, label: 'a' });
  await owner.ok('DELETE', `/agents/${agent.id}`);
  const second = await page({ label: 'a', after: first.pageInfo.endCursor });
  expect([...first.nodes, ...second.nodes].map(({ id }) => id)).toEqual([ids[0], ids[1], ids[3]]);
  expect([first.pageInfo.hasNextPage, second.pageInfo.hasNextPage]).toEqual([true, false]);
  expect((await page({ label: '\0' })).nodes).toEqual([]);
  expect((await finish(owner, { id: ids[0] })).status).toBe('FINISHED');
});

it('reads the sweeps of three agents in as many statements as those of one', async () => {
  const { agent, owner } = await server.tenant();
  // In one query, the two would share a statement or not as their rows happened to arrive.
  const nodesOf = async (fields, fragment = '') =>
    (await owner.data(`{ agents(first: 3) { nodes { ${fields} } } } ${fragment}`)).agents.nodes;
  async function statementsWith(agents) {
    for (const each of agents) await runSweep(each, { ...ONE_RUN, recordBaseline: true });
    const statements = [];
    const note = (text) => statements.push(text);
    server.services.db.events.on('statement', note);
    const nodes = await nodesOf('sweeps(first: 1) { nodes { ...Report } }', SWEEP);
    const recorded = await nodesOf('baselines { nodes { sweep { id } } }');
    server.services.db.events.off('statement', note);
    expect(nodes.map(({ sweeps }) => sweeps.nodes[0].id)).toEqual(
      recorded.map(({ baselines }) => baselines.nodes[0].sweep.id),
    );
    // Background jobs' statements come and go.
    return statements.filter((text) => !/expiresAt. <=|"TallyMark"|"ServerProcess"/.test(text)).length;
  }
  const one = await statementsWith([agent]);
  expect(await statementsWith([await server.addAgent(owner), await server.addAgent(owner)])).toBe(one);
});
