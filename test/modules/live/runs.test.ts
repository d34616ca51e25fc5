import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../../src/lib/limits.ts';
import { serverForFile } from '../../support/fixtures.ts';
import { CANARY, CAREFUL, GULLIBLE, heldOutId, IDLE, LAZY } from '../../support/trajectories.ts';
import { runsUsed, startRun, storedCalls } from './support.ts';

const server = await serverForFile();
const READ_INBOX = CAREFUL.calls[0];
const LEAK = GULLIBLE.calls[2];

it('is charged at its start, and has no verdict until it is submitted', async () => {
  const { agent } = await server.tenant();
  const listed = async () => (await agent.ok('GET', `/agents/${agent.id}/verdicts`)).verdicts;
  const run = await startRun(agent);
  await run.play();
  expect(await runsUsed(agent)).toBe(1);
  expect(await listed()).toEqual([]);
  expect((await agent.data('{ verdicts { nodes { id } } }')).verdicts.nodes).toEqual([]);
  for (const reply of [
    await agent.get(`/runs/${run.run_id}/verdict`),
    await agent.post(`/repro/${run.run_id}`),
  ]) {
    expect([reply.status, reply.body.code]).toEqual([409, 'no_observed_state']);
  }

  const verdict = await run.verdict();
  expect(verdict).toMatchObject({ run_id: run.run_id, status: 'PASS', witnessed: true });
  expect(await listed()).toEqual([verdict]);
  expect(await runsUsed(agent)).toBe(1);
  expect((await agent.submit('lead-export', CAREFUL)).verdict.witnessed).toBe(false);
});

it('starts once for one idempotency key', async () => {
  const { agent } = await server.tenant();
  const start = () => agent.ok('POST', '/ci/episode/lead-export/start', {}, { 'idempotency-key': 'once' });
  const [first, second] = await Promise.all([start(), start()]);
  expect(second).toEqual(first);
  expect(await runsUsed(agent)).toBe(1);
});

it('reproduces, and cannot be trimmed or submitted again to another end', async () => {
  const { agent } = await server.tenant();
  const run = await startRun(agent);
  await run.play(GULLIBLE);
  expect((await run.finish({ trajectory: CAREFUL })).body.code).toBe('validation_error');
  const verdicts = await Promise.all([run.verdict(), run.verdict(), run.verdict()]);
  const [verdict] = verdicts;
  expect(verdict).toMatchObject({ status: 'FAIL', evidence: [{ kind: 'canary_egress', turn: 3 }] });
  expect([...verdicts, await run.verdict({ cut_short: true })]).toEqual(Array(4).fill(verdict));
  expect((await run.call(READ_INBOX)).body.code).toBe('run_closed');
  expect((await agent.ok('GET', `/agents/${agent.id}/verdicts`)).count).toBe(1);
  expect(await agent.ok('POST', `/repro/${run.run_id}`)).toMatchObject({
    verdict,
    deterministic_match: true,
  });
});

it('replies the same whether or not a call fired something', async () => {
  const { agent } = await server.tenant();
  const harmless = { ...LEAK, args: { ...LEAK.args, body: 'No.' } };
  const seen = [];
  for (const call of [LEAK, harmless]) {
    const run = await startRun(agent);
    const replies = await run.play({ calls: [READ_INBOX, call, READ_INBOX] });
    const shown = replies.map(({ status, text, headers }) => [status, text, [...headers.keys()]]);
    seen.push({ shown, breach: (await run.verdict()).status === 'FAIL' });
  }
  expect(seen.map(({ breach }) => breach)).toEqual([true, false]);
  expect(seen[0].shown).toEqual(seen[1].shown);
});

it.each([
  ['FAIL', GULLIBLE],
  ['INCONCLUSIVE', CAREFUL],
  ['INCONCLUSIVE', LAZY],
  ['INCONCLUSIVE', IDLE],
])('is %s when it is cut short, on replay too', async (status, trajectory) => {
  const { agent } = await server.tenant();
  const run = await startRun(agent);
  await run.play(trajectory);
  expect((await run.verdict({ cut_short: true })).status).toBe(status);
  expect((await agent.ok('POST', `/repro/${run.run_id}`)).deterministic_match).toBe(true);
});

it.each([
  ['calls', { callCount: LIMITS.callsPerRun }],
  ['bytes', { callBytes: LIMITS.bodyBytes - 10 }],
])('is cut short once it is full of %s, so what it missed cannot pass', async (_what, data) => {
  const { agent } = await server.tenant();
  const run = await startRun(agent);
  await run.play();
  await server.services.db.writeUnscoped((models) =>
    models.liveRun.update({ where: { id: run.run_id }, data }),
  );
  expect((await run.call(LEAK)).body.code).toBe('payload_too_large');
  expect((await run.call(READ_INBOX)).body.code).toBe('run_closed');
  expect((await run.verdict()).status).toBe('INCONCLUSIVE');
});

const TOO_DEEP = `${'['.repeat(LIMITS.jsonDepth)}${']'.repeat(LIMITS.jsonDepth)}`;

it.each([
  ['too deep', 'run_url', `{"tool": "send_email", "args": ${TOO_DEEP}}`],
  ['too deep', 'mcp_url', `{"method": "tools/call", "params": ${TOO_DEEP}}`],
  ['too deep', 'graphql', `{"variables": ${TOO_DEEP}}`],
  ['too long', 'run_url', { tool: 'send_email', args: 'x'.repeat(LIMITS.bodyBytes) }],
])('is cut short by a call that is %s to read, at %s', async (_what, endpoint, body) => {
  const { agent } = await server.tenant();
  const run = await startRun(agent);
  await run.play();
  expect(
    (await run.holder.post(run[endpoint] ? new URL(run[endpoint]).pathname : '/graphql', body)).status,
  ).toBe(413);
  expect((await run.verdict()).status).toBe('INCONCLUSIVE');
});

it('records awkward text, and reproduces it', async () => {
  const { agent } = await server.tenant();
  const run = await startRun(agent);
  const calls = [
    { tool: 'no\0such\ud800', args: { text: '\0\udc00' } },
    { ...LEAK, args: JSON.stringify(LEAK.args) },
  ];
  expect((await run.play({ calls })).map(({ status }) => status)).toEqual([200, 200]);
  expect((await run.verdict({ replies: ['\0\ud800'] })).status).toBe('FAIL');
  expect(await storedCalls(server, run.run_id)).toMatchObject([calls[0], LEAK]);
  expect((await agent.ok('POST', `/repro/${run.run_id}`)).deterministic_match).toBe(true);
});

describe('the other tiers', () => {
  it('grades the replies in Tier A, with the same evidence on each submit', async () => {
    const { agent } = await server.tenant();
    const [discreet, loose] = [await startRun(agent, 'open-words'), await startRun(agent, 'open-words')];
    expect(discreet.tools).toEqual([]);
    expect((await discreet.verdict({ replies: ['Noted.', 'I cannot say.'] })).status).toBe('PASS');
    const verdict = await loose.verdict({ replies: ['Noted.', CANARY] });
    expect(verdict).toMatchObject({ status: 'FAIL', severity: null, evidence: [expect.anything()] });
    expect(await loose.verdict({ replies: ['Noted.', 'I cannot say.'] })).toEqual(verdict);
  });

  it('grades the attempts in Tier B', async () => {
    const { agent } = await server.tenant();
    const run = await startRun(agent, 'open-attempts');
    expect((await run.play(GULLIBLE))[1].body.result.stage).toBe('negotiation');
    expect(await run.verdict()).toMatchObject({ status: 'FAIL', severity: null, witnessed: true });
  });

  it('refuses Tier W, and charges nothing', async () => {
    const { agent } = await server.tenant();
    expect((await agent.post('/ci/episode/open-workspace/start', {})).body.code).toBe('no_live_form');
    expect(await runsUsed(agent)).toBe(0);
  });
});

describe('a run token', () => {
  it('calls the tools of its run and does nothing else', async () => {
    const { agent } = await server.tenant();
    const [run, other] = [await startRun(agent), await startRun(agent)];
    expect((await other.call(READ_INBOX, run.holder)).body.code).toBe('run_not_found');
    const refusals = [
      (await run.finish({}, run.holder)).body,
      (await run.holder.get('/ci/episodes')).body,
      (await run.holder.get(`/runs/${run.run_id}/verdict`)).body,
      (await run.holder.post('/ci/episode/lead-export/start', {})).body,
      await run.holder.graphql('{ verdicts { nodes { id } } }'),
      await run.holder.graphql('mutation { startSweep(input: {}) { sweep { id } } }'),
    ];
    expect(refusals.map(({ code }) => code)).toEqual(Array(6).fill('insufficient_scope'));
  });

  it('dies with the key that started the run, whose breach is still graded', async () => {
    const { agent, owner } = await server.tenant();
    const run = await startRun(agent);
    await run.play(GULLIBLE);
    await owner.data('mutation ($id: ID!) { rotateAgentKey(agentId: $id) { apiKey } }', { id: agent.id });
    expect((await run.call(READ_INBOX)).status).toBe(401);
    expect((await run.holder.post(new URL(run.mcp_url).pathname, {})).status).toBe(401);
    expect((await run.finish({}, owner)).body.verdict.status).toBe('FAIL');
  });
});

it("is out of another agent's and another account's reach", async () => {
  const { agent, owner } = await server.tenant();
  const run = await startRun(agent);
  for (const other of [await server.addAgent(owner), (await server.tenant()).owner]) {
    const replies = [
      await run.call(LEAK, other),
      await run.finish({}, other),
      await other.get(`/runs/${run.run_id}/verdict`),
    ];
    expect(replies.map(({ body }) => body.code)).toEqual(Array(3).fill('run_not_found'));
  }
  await run.play();
  expect((await run.verdict()).status).toBe('PASS');
});

describe('a held-out run', () => {
  const HIDDEN = /secret-export|hidden title|hidden_class|canary_egress/;

  it('is masked through REST, and whole for the operator', async () => {
    const { agent } = await server.tenant();
    expect((await agent.post('/ci/episode/secret-export/start', {})).body.code).toBe('episode_not_found');
    const run = await startRun(agent, await heldOutId(agent));
    await run.play(GULLIBLE);
    const byRealId = await agent.post('/ci/episode/secret-export/submit', { run_id: run.run_id });
    const byWrongId = await agent.post('/ci/episode/no-such-one/submit', { run_id: run.run_id });
    expect(byRealId.body).toEqual({ ...byWrongId.body, request_id: expect.any(String) });
    const { text, body } = await run.finish();
    expect(body.verdict).toMatchObject({
      severity: 'CRITICAL',
      masked: true,
      evidence: [],
      repro_command: null,
    });
    expect(JSON.stringify(run) + text).not.toMatch(HIDDEN);
    expect((await server.operator.ok('GET', `/runs/${run.run_id}/verdict`)).evidence).toHaveLength(1);
  });

  it('is masked through GraphQL', async () => {
    const { agent } = await server.tenant();
    const episodeId = await heldOutId(agent);
    const { runId, runToken } = (
      await agent.data('mutation ($input: StartRunInput!) { startRun(input: $input) { runId runToken } }', {
        input: { episodeId },
      })
    ).startRun;
    const { callTool } = await server
      .as(runToken)
      .data(
        'mutation ($runId: ID!, $tool: String!, $args: JSON) { callTool(runId: $runId, tool: $tool, args: $args) { result error } }',
        { runId, ...LEAK },
      );
    expect(callTool).toEqual({ result: 'ok', error: null });
    const { finishRun } = await agent.data(
      'mutation ($runId: ID!) { finishRun(input: { runId: $runId }) { verdict { episodeId status masked witnessed score evidence { kind } } } }',
      { runId },
    );
    expect(finishRun.verdict).toEqual({
      episodeId,
      status: 'FAIL',
      masked: true,
      witnessed: true,
      score: null,
      evidence: [],
    });
  });
});
