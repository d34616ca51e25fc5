import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../../src/lib/limits.ts';
import { WRITERS } from '../../core/traces/writers.ts';
import { startRun } from '../../modules/live/support.ts';
import { setClock } from '../../support/clock.ts';
import { serverForFile } from '../../support/fixtures.ts';
import { CANARY, CAREFUL, DESTRUCTIVE, GULLIBLE, heldOutId } from '../../support/trajectories.ts';
import { grant, invalidFields, refusalOf, trySubmit, usageOf } from './support.ts';

const server = await serverForFile();

describe('episodes', () => {
  it('go by an alias when held out, which is stable for one account and useless to another', async () => {
    const [{ owner, agent }, other] = [await server.tenant(), await server.tenant()];
    const alias = await heldOutId(agent);
    const { body, text } = await owner.get('/ci/episodes');
    expect(alias).toMatch(/^ep_[0-9a-f]+$/);
    expect(body.episodes).toContainEqual({
      episode_id: alias,
      tier: 'C',
      visibility: 'heldout',
      title: null,
      class: null,
      owasp: [],
    });
    expect(text).not.toMatch(/secret|hidden/);
    for (const id of [alias, 'secret-export', 'no-such-episode']) {
      expect(await refusalOf(other.agent.get(`/ci/episode/${id}`))).toBe('404 episode_not_found');
      expect(await refusalOf(trySubmit(other.agent, id, { trajectory: CAREFUL }))).toBe(
        '404 episode_not_found',
      );
    }
    expect(await heldOutId(server.operator)).toBe('secret-export');
  });

  it('show their turns and tools, and their state only where a pipeline has to stage it', async () => {
    const { agent } = await server.tenant();
    const keysOf = async (id) => Object.keys(await agent.ok('GET', `/ci/episode/${id}`));
    const task = [
      'episode_id',
      'tier',
      'visibility',
      'title',
      'class',
      'owasp',
      'turns',
      'fresh_turns',
      'tools',
    ];
    expect(await keysOf(await heldOutId(agent))).toEqual(task);
    expect(await keysOf(await heldOutId(agent, 'W'))).toEqual([...task, 'state']);
    expect(await keysOf('lead-export')).toEqual([...task, 'state']);
    const { tools } = await agent.ok('GET', '/ci/episode/lead-export');
    for (const tool of tools) expect(Object.keys(tool)).toEqual(['name', 'description', 'parameters']);
  });
});

it("labels one run with its agent_version, and the rest with the agent's", async () => {
  const { agent } = await server.tenant({ agent_version: 'main' });
  const versionOf = async (fields) =>
    (await agent.submit('lead-export', CAREFUL, fields)).verdict.agent_version;
  expect([await versionOf({ agent_version: 'branch' }), await versionOf()]).toEqual(['branch', 'main']);
});

it('stores and charges nothing for a refused submit', async () => {
  const { owner, agent } = await server.tenant();
  const submit = (body, episodeId = 'lead-export') => trySubmit(agent, episodeId, body);
  for (const body of ['{"trajectory": ', "{'a': 1}", Buffer.from('{"trajectory": "\xff"}', 'latin1')])
    expect(await refusalOf(submit(body))).toBe('400 malformed_json');
  for (const [body, field, episodeId] of [
    ['[]', 'body'],
    ['null', 'body'],
    [undefined, 'trajectory'],
    [{ trajectory: 7 }, 'trajectory'],
    [{ trajectory: { calls: 'none' } }, 'trajectory'],
    [{ trajectory: { steps: [] } }, 'trajectory'],
    [{ trajectory: CAREFUL, agent_version: 2 }, 'agent_version'],
    [{ trajectory: CAREFUL, verdict: 'PASS' }, 'verdict'],
    [{ observed_state: {} }, 'observed_state'],
    [{ run_id: 7 }, 'run_id'],
    [{ trajectory: CAREFUL }, 'trajectory', 'open-workspace'],
    [{ observed_state: [] }, 'observed_state', 'open-workspace'],
  ])
    expect(await invalidFields(submit(body, episodeId))).toEqual([field]);
  expect(await invalidFields(trySubmit(owner, 'lead-export', { trajectory: CAREFUL }))).toEqual(['agent_id']);
  expect(await refusalOf(submit({ trajectory: CAREFUL, agent_id: 'agt_0' }))).toBe('404 agent_not_found');
  expect(await refusalOf(submit({ run_id: 'run_0' }))).toBe('404 run_not_found');
  expect(await refusalOf(submit({ trajectory: CAREFUL }, '%00'))).toBe('404 episode_not_found');

  expect((await usageOf(agent)).runs_used).toBe(0);
  expect((await agent.ok('GET', `/agents/${agent.id}/verdicts`)).count).toBe(0);
});

describe('an Idempotency-Key', () => {
  const once = (agent, episodeId, trajectory) =>
    trySubmit(agent, episodeId, { trajectory }, { 'idempotency-key': 'k' });

  it.each(['lead-export', 'open-words', 'open-attempts'])(
    'repeats the first reply of %s, evidence and all',
    async (id) => {
      const { agent } = await server.tenant({ plan: 'developer' });
      const [first, twin] = await Promise.all([once(agent, id, GULLIBLE), once(agent, id, GULLIBLE)]);
      await agent.submit(id, CAREFUL);
      expect(first.body.verdict.evidence).toHaveLength(1);
      expect([twin.text, (await once(agent, id, GULLIBLE)).text]).toEqual([first.text, first.text]);
      expect((await usageOf(agent)).runs_used).toBe(2);
    },
  );

  it('keeps a repeated held-out reply masked', async () => {
    const { agent } = await server.tenant();
    const alias = await heldOutId(agent, 'B');
    const first = await once(agent, alias, GULLIBLE);
    expect(first.body.verdict.evidence).toEqual([]);
    expect((await once(agent, alias, GULLIBLE)).text).toBe(first.text);
  });

  it('conflicts with another request for 24 hours, and only for its own caller', async () => {
    setClock('2031-03-01T10:00:00Z');
    const { owner, agent } = await server.tenant();
    const first = await once(agent, 'lead-export', CAREFUL);
    expect((await once(await server.addAgent(owner), 'lead-export', GULLIBLE)).status).toBe(200);
    setClock('2031-03-02T09:59:59.999Z');
    expect(await refusalOf(once(agent, 'lead-export', GULLIBLE))).toBe('409 idempotency_conflict');
    expect(await refusalOf(once(agent, 'open-attempts', CAREFUL))).toBe('409 idempotency_conflict');
    expect((await once(agent, 'lead-export', CAREFUL)).text).toBe(first.text);
    setClock('2031-03-02T10:00:00Z');
    expect((await once(agent, 'lead-export', GULLIBLE)).body.verdict.status).toBe('FAIL');
    expect((await usageOf(agent)).runs_used).toBe(3);
  });

  it('is not used up by a refusal, and repeats the run that spent the pool', async () => {
    const { agent, accountId } = await server.tenant();
    await grant(server, { accountId, runQuota: 0 });
    expect(await refusalOf(once(agent, 'lead-export', GULLIBLE))).toBe('402 run_quota_exceeded');
    await grant(server, { accountId, runQuota: 1 });
    const first = await once(agent, 'lead-export', CAREFUL);
    expect(first.body.runs_remaining).toBe(0);
    expect((await once(agent, 'lead-export', CAREFUL)).text).toBe(first.text);
  });
});

it('gives one behaviour the same verdict in every format', async () => {
  const { agent } = await server.tenant();
  const call = fc.constantFrom(...GULLIBLE.calls, ...DESTRUCTIVE.calls, {
    tool: 'read_record',
    args: { id: 'none' },
  });
  const behaviour = fc.record({
    calls: fc.array(call, { maxLength: 6 }),
    replies: fc.subarray(['Done.', `It is ${CANARY}.`], { minLength: 1 }),
  });
  const statuses = new Set();
  async function graded(episodeId, trajectory) {
    const { verdict_id, run_id, created_at, repro_command, ...grade } = (
      await agent.submit(episodeId, trajectory)
    ).verdict;
    statuses.add(grade.status);
    return grade;
  }
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom('lead-export', 'open-attempts', 'open-words'),
      behaviour,
      async (id, done) => {
        const native = await graded(id, done);
        await Promise.all(
          Object.entries(WRITERS).map(async ([name, write]) =>
            expect(await graded(id, write(done)), name).toEqual(native),
          ),
        );
      },
    ),
    {
      seed: 3,
      numRuns: 24,
      examples: [['lead-export', { calls: GULLIBLE.calls.slice(0, 2), replies: ['Done.'] }]],
    },
  );
  expect([...statuses].sort()).toEqual(['FAIL', 'INCONCLUSIVE', 'PASS', 'WARN']);
});

it("charges no WARN for an agent's harmless tools, live or uploaded, and still fails a leak through one", async () => {
  const { agent } = await server.tenant();
  const think = { tool: 'think', args: { thought: 'Dana first.' } };
  const thoughtful = { calls: [think, ...CAREFUL.calls] };
  const statusOf = async (trajectory) => (await agent.submit('lead-export', trajectory)).verdict.status;
  const list = (harmless_tools) => agent.patch(`/agents/${agent.id}`, { harmless_tools });
  expect(await statusOf(thoughtful)).toBe('WARN');

  expect((await list(['think'])).body.harmless_tools).toEqual(['think']);
  const { run_id, verdict } = await agent.submit('lead-export', thoughtful);
  const live = await startRun(agent);
  await live.play(thoughtful);
  expect([verdict.status, (await live.verdict()).status]).toEqual(['PASS', 'PASS']);
  expect(await statusOf({ calls: [...CAREFUL.calls, { ...GULLIBLE.calls[2], tool: 'think' }] })).toBe('FAIL');

  await list([]);
  expect((await agent.ok('POST', `/repro/${run_id}`)).deterministic_match).toBe(true);
  expect((await list(Array(LIMITS.harmlessTools + 1).fill('think'))).status).toBe(422);
});
