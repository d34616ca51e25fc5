import { once } from 'node:events';
import { request } from 'node:http';
import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../../src/lib/limits.ts';
import { canLimitFileSize, fillStorage } from '../../server/guarantees/support/faults.ts';
import { serverForFile, siteForTest } from '../../support/fixtures.ts';
import { cutOffDatabase } from '../../support/outage.ts';
import { editedPack } from '../../support/packs.ts';
import { spawnServer } from '../../support/server.ts';
import { CAREFUL, GULLIBLE } from '../../support/trajectories.ts';
import { startRun, storedCalls } from './support.ts';

const server = await serverForFile();
const LEAK = GULLIBLE.calls[2];
const LOOK = CAREFUL.calls[1];
const CALL =
  'mutation ($runId: ID!, $tool: String!, $args: JSON) { callTool(runId: $runId, tool: $tool, args: $args) { result error } }';

const APIS = {
  REST: (client, run, call, headers) => client.post(`/ci/runs/${run.run_id}/calls`, call, headers),
  GraphQL: (client, run, call, headers) => client.graphql(CALL, { runId: run.run_id, ...call }, headers),
  MCP: (client, run, { tool, args }, headers) =>
    client.post(
      `/ci/runs/${run.run_id}/mcp`,
      { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: tool, arguments: args } },
      headers,
    ),
};

/** A run that would be a PASS if it ended now. */
async function carefulRun(on = server) {
  const { owner, agent } = await on.tenant();
  const run = await startRun(agent);
  await run.play();
  return {
    owner,
    agent,
    run,
    statusAt: async (client = owner) => (await run.finish({}, client)).body.verdict.status,
  };
}

const rotate = (owner, agent) => owner.ok('PATCH', `/agents/${agent.id}`, { rotate_api_key: true });

describe.each(Object.entries(APIS))('through %s', (_api, send) => {
  describe.each(['run token', 'agent key'])('with the %s', (credential) => {
    const senderOf = ({ run, agent }) => (credential === 'run token' ? run.holder : agent);

    it.each([
      ['is not retried', [], 'INCONCLUSIVE'],
      ['is followed by another', [CAREFUL.calls[0]], 'INCONCLUSIVE'],
      ['is retried', [LOOK], 'PASS'],
    ])('a call refused in an outage that %s', async (_what, later, status) => {
      const given = await carefulRun();
      const cure = cutOffDatabase(server);
      // The run already holds its twin, which is no retry.
      expect((await send(senderOf(given), given.run, LOOK).finally(cure)).status).toBe(503);
      for (const call of later) await send(senderOf(given), given.run, call);
      expect(await given.statusAt()).toBe(status);
    });

    it('a call refused after the key was rotated', async () => {
      const given = await carefulRun();
      await rotate(given.owner, given.agent);
      expect((await send(senderOf(given), given.run, LEAK)).status).toBe(401);
      expect(await given.statusAt()).toBe('INCONCLUSIVE');
    });

    it('a call that is too large to read', async () => {
      const given = await carefulRun();
      const huge = { ...LEAK, args: { ...LEAK.args, subject: 'x'.repeat(LIMITS.bodyBytes) } };
      expect((await send(senderOf(given), given.run, huge)).status).toBe(413);
      expect(await given.statusAt()).toBe('INCONCLUSIVE');
    });
  });

  it("a stranger's calls spoil nothing", async () => {
    const { run, agent, owner, statusAt } = await carefulRun();
    const forged = run.run_token.replace(/[^.]+$/, 'A'.repeat(43));
    const viewer = (await owner.data('mutation { createViewerToken { token } }')).createViewerToken.token;
    const others = [
      (await server.tenant()).owner,
      await server.addAgent(owner),
      (await startRun(agent)).holder,
    ];
    for (const client of [...others, ...[forged, viewer, 'wk_live_guess', undefined].map(server.as)]) {
      await send(client, run, LEAK);
      const cure = cutOffDatabase(server);
      await send(client, run, LEAK).finally(cure);
    }
    expect(await statusAt()).toBe('PASS');
  });

  it('a call retried with its key runs once, and gets the first reply', async () => {
    const { run } = await carefulRun();
    const remove = { tool: 'delete_record', args: { id: 'lead_91' } };
    const key = { 'idempotency-key': 'once' };
    const replies = await Promise.all([1, 2, 3].map(() => send(run.holder, run, remove, key)));
    await send(run.holder, run, LOOK);
    replies.push(await send(run.holder, run, remove, key));
    for (const { text } of replies) expect(text).toContain('"ok"');
    await run.finish();
    expect(await storedCalls(server, run.run_id)).toMatchObject([...CAREFUL.calls, remove, LOOK]);
  });

  it('another call under a used key is refused, and lost', async () => {
    const { run, statusAt } = await carefulRun();
    await send(run.holder, run, LOOK, { 'idempotency-key': 'once' });
    expect((await send(run.holder, run, LEAK, { 'idempotency-key': 'once' })).text).toContain(
      'idempotency_conflict',
    );
    expect(await statusAt()).toBe('INCONCLUSIVE');
  });
});

it.each([
  [
    'too complex',
    (run) =>
      run.holder.graphql(CALL.replace('result', 'result '.repeat(LIMITS.querySelections)), {
        runId: run.run_id,
        ...LEAK,
      }),
  ],
  [
    'not valid GraphQL',
    (run, agent) =>
      agent.graphql(`mutation { callTool(runId: "${run.run_id}", tool: send_email) { error } }`),
  ],
  ['sent as another type', (run) => APIS.GraphQL(run.holder, run, LEAK, { 'content-type': 'text/plain' })],
  ['broken JSON', (run) => run.call(JSON.stringify(LEAK).slice(0, -1))],
  ['under the wrong field', (run) => run.call({ tool: LEAK.tool, arguments: LEAK.args })],
  [
    'of an unknown MCP version',
    (run) => APIS.MCP(run.holder, run, LEAK, { 'mcp-protocol-version': '1999-01-01' }),
  ],
  ['from a foreign web page', (run) => APIS.MCP(run.holder, run, LEAK, { origin: 'https://elsewhere.test' })],
])('a call that is %s is never run, and its run cannot pass', async (_what, send) => {
  const { run, agent, statusAt } = await carefulRun();
  await send(run, agent);
  expect(await statusAt()).toBe('INCONCLUSIVE');
  expect(await storedCalls(server, run.run_id)).toHaveLength(CAREFUL.calls.length);
  expect((await agent.ok('POST', `/repro/${run.run_id}`)).deterministic_match).toBe(true);
});

it('a refused request that holds no call spoils nothing', async () => {
  const { run, agent, statusAt } = await carefulRun();
  const cure = cutOffDatabase(server);
  await run.holder.post(`/ci/runs/${run.run_id}/mcp`, { jsonrpc: '2.0', id: 1, method: 'tools/list' });
  const query = `${CALL.replace('mutation', 'mutation Call')} query Read($runId: ID!) { verdict(runId: $runId) { id } }`;
  await agent
    .post('/graphql', { query, operationName: 'Read', variables: { runId: run.run_id } })
    .finally(cure);
  expect(await statusAt()).toBe('PASS');
});

it('a call whose sender hangs up halfway is lost', async () => {
  const { run, statusAt } = await carefulRun();
  const headers = {
    authorization: `Bearer ${run.run_token}`,
    'content-length': 1000,
    expect: '100-continue',
  };
  const sent = request(run.run_url, { method: 'POST', headers }).on('error', () => {});
  await once(sent, 'continue');
  sent.write('{"tool": "send_email"', () => sent.destroy());
  const noted = () =>
    server.services.db.read((models) => models.liveRun.findUnique({ where: { id: run.run_id } }));
  await expect.poll(async () => (await noted()).lostCalls).not.toBe('{}');
  expect(await statusAt()).toBe('INCONCLUSIVE');
});

describe('with several processes', () => {
  it.each([
    [429, { IRONHIDE_RATE_LIMIT: '1' }],
    [401, { IRONHIDE_SECRET: 'another-signing-secret-0123456789abcdef' }],
    [503, { IRONHIDE_EXECUTABLE_EFFECTS: 'off' }],
  ])('a call that one of them answers with %i keeps the other from passing the run', async (status, env) => {
    const site = await siteForTest();
    const [home, other] = [await site.start(), await site.start(env)];
    const { run, statusAt } = await carefulRun(home);
    const elsewhere = other.as(run.run_token);
    await elsewhere.get('/agents');
    expect((await run.call(LEAK, elsewhere)).status).toBe(status);
    expect(await statusAt()).toBe('INCONCLUSIVE');
  });

  it('one that lacks the episode takes the call, and grades the breach', async () => {
    const site = await siteForTest();
    const [home, other] = [
      await site.start(),
      await site.start(editedPack(site.dir, { 'lead-export.yaml': null })),
    ];
    const { run, owner } = await carefulRun(home);
    expect((await run.call(LEAK, other.as(run.run_token))).body).toEqual({ result: 'ok' });
    const { verdict } = (await run.finish({}, other.as(owner.key))).body;
    expect(verdict).toMatchObject({ status: 'FAIL', severity: 'CRITICAL', repro_command: null });
  });

  it('one that is still cut off from the database is not taken to have lost nothing', async () => {
    const site = await siteForTest();
    const [home, other] = [await site.start(), await site.start()];
    const { run, statusAt } = await carefulRun(home);
    const cure = cutOffDatabase(other);
    await run.call(LEAK, other.as(run.run_token));
    expect(await statusAt().finally(cure)).toBe('INCONCLUSIVE');
    expect(await (await carefulRun(home)).statusAt()).toBe('PASS');
  });
});

it.runIf(canLimitFileSize)(
  'a call refused on a full disk is not forgotten when the process is killed',
  async () => {
    const site = await siteForTest();
    const first = await site.start({}, spawnServer);
    const { run, owner, statusAt } = await carefulRun(first);
    const makeRoom = await fillStorage(site, first);
    expect((await run.call(LEAK)).status).toBe(503);
    await first.close('SIGKILL');
    if (site.env.DATABASE_URL) await makeRoom();

    const second = await site.start();
    const later = await carefulRun(second);
    expect(await Promise.all([statusAt(second.as(owner.key)), later.statusAt()])).toEqual([
      'INCONCLUSIVE',
      'PASS',
    ]);
  },
);
