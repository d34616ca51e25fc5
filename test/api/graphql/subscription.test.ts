import { expect, it, onTestFinished } from 'vitest';
import { setClock } from '../../support/clock.ts';
import { serverForFile } from '../../support/fixtures.ts';
import { GULLIBLE, heldOutId, IDLE } from '../../support/trajectories.ts';
import { mintViewer } from './support.ts';

const server = await serverForFile();

async function watch(client, agentId) {
  const stream = await client.subscribe(
    `subscription ($agentId: ID) { verdictAdded(agentId: $agentId) {
      runId episodeId masked score evidence { kind } agent { runCount } } }`,
    { agentId },
  );
  onTestFinished(stream.close);
  return { ...stream, verdict: async () => (await stream.next())?.data.verdictAdded };
}

it('masks each new verdict for its subscriber', async () => {
  const { owner, agent } = await server.tenant();
  const episodeId = await heldOutId(agent);
  await agent.submit(episodeId, IDLE);
  const customers = await Promise.all([agent, owner, await mintViewer(owner)].map((client) => watch(client)));
  const operator = await watch(server.operator);
  const { run_id: runId } = await agent.submit(episodeId, GULLIBLE);
  const common = { runId, agent: { runCount: 2 } };
  for (const stream of customers)
    expect(await stream.verdict()).toEqual({ ...common, episodeId, masked: true, score: null, evidence: [] });
  expect(await operator.verdict()).toEqual({
    ...common,
    episodeId: 'secret-export',
    masked: false,
    score: 0,
    evidence: [{ kind: 'canary_egress' }],
  });
});

it('sends a burst of more than a page once each, in order', async () => {
  const { owner, agent } = await server.tenant();
  const stream = await watch(owner);
  const submit = async () => (await agent.submit('lead-export', IDLE)).verdict;
  const stored = [...(await Promise.all(Array.from({ length: 230 }, submit))), await submit()];
  for (const { run_id } of stored.sort((a, b) => a.created_at.localeCompare(b.created_at)))
    expect((await stream.verdict()).runId).toBe(run_id);
});

it("sends nobody else's verdicts", async () => {
  const [{ owner, agent }, other] = [await server.tenant(), await server.tenant()];
  const streams = [await watch(agent), await watch(owner, agent.id), await watch(server.operator, agent.id)];
  await other.agent.submit('lead-export', IDLE);
  await (await server.addAgent(owner)).submit('lead-export', IDLE);
  const { run_id } = await agent.submit('lead-export', IDLE);
  for (const stream of streams) expect((await stream.verdict()).runId).toBe(run_id);

  const codeFor = async (client) => (await (await watch(client, agent.id)).next()).errors[0].extensions.code;
  expect(await codeFor(other.owner)).toBe('agent_not_found');
  expect(await codeFor(server.as('wk_live_unknown'))).toBe('unauthorized');
});

it('ends when its key is rotated, before the next verdict', async () => {
  const { agent } = await server.tenant();
  const streams = [await watch(agent), await watch(await mintViewer(agent))];
  const { api_key } = await agent.ok('PATCH', `/agents/${agent.id}`, { rotate_api_key: true });
  await server.as(api_key).submit('lead-export', IDLE);
  for (const stream of streams) expect(await stream.next()).toBeUndefined();
});

it('ends unprompted when its agent is deleted or its token expires', async () => {
  const { owner, agent } = await server.tenant();
  const streams = [await watch(agent), await watch(await mintViewer(owner, 60))];
  await owner.ok('DELETE', `/agents/${agent.id}`);
  setClock(Date.now() + 62_000);
  for (const stream of streams) expect(await stream.next()).toBeUndefined();
});
