import { describe, expect, test } from 'vitest';
import { newId } from '../../../src/lib/ids.ts';
import { push } from '../../support/pushing.ts';
import { OPERATOR_KEY, SECRET } from '../../support/server.ts';
import { GULLIBLE, heldOutId } from '../../support/trajectories.ts';
import { ENDPOINTS, EVERY_READ } from './support/endpoints.ts';
import { everyRow, siteForFile, viewerToken } from './support/harness.ts';

// An endpoint that is not named here takes any key, and a viewer token if it only reads.
const PUBLIC =
  /^(REST (listPlans|checkReady|checkAlive|getSigningKeys|getOpenApi)|query (plans|signingKeys))$/;
const OPERATOR_ONLY =
  /^(REST (createAccount|getMetrics|givePack|withdrawPack)|query accounts|mutation (createAccount|grantPlan|retireOldSigningKeys|givePack|withdrawPack))$/;
const OWNER_ONLY =
  /^((REST|mutation) (registerAgent|pushPack|removePack)|query auditEvents|mutation rotateOwnerKey)$/;
const RUN_TOKEN = /^(REST (callTool|mcp)|mutation callTool)$/;
/** After these, the objects that they were given cannot be used again. */
const SPENDS = /delete|remove|rotate|finish|REST submit/i;

const site = await siteForFile();
const server = await site.start({ IRONHIDE_RATE_LIMIT: 'off', IRONHIDE_LOG_LEVEL: 'debug' });
const secrets = new Set([OPERATOR_KEY, SECRET]);
const refusals = [];

/** An agent with one object of every kind, and a client for each credential that belongs with it. */
async function furnish({ accountId, owner, agent }) {
  const episodeId = await heldOutId(agent);
  const [graded, live, { startSweep }, viewer, pack] = await Promise.all([
    agent.submit('lead-export', GULLIBLE),
    agent.ok('POST', `/ci/episode/${episodeId}/start`, {}),
    agent.data('mutation { startSweep(input: { samples: 1 }) { sweep { id } } }'),
    viewerToken(owner),
    push(owner, 'own'),
  ]);
  for (const secret of [owner.key, agent.key, viewer, live.run_token]) secrets.add(secret);
  return {
    objects: {
      accountId,
      agentId: agent.id,
      runId: graded.run_id,
      liveRunId: live.run_id,
      sweepId: startSweep.sweep.id,
      episodeId,
      pack: pack.pack_id,
    },
    callers: {
      operator: server.operator,
      owner,
      agent,
      viewer: server.as(viewer),
      runToken: server.as(live.run_token),
    },
  };
}
const newTenant = async (fields) => furnish(await server.tenant(fields));

async function attempt(endpoint, client, objects, given) {
  const reply = await endpoint.send(client, objects, given);
  const code = reply.code ?? reply.body?.code;
  const isRefused = reply.status >= 400 || reply.errors !== undefined;
  if (isRefused) refusals.push(reply.text);
  else
    for (const [issued] of reply.text.matchAll(/wk_\w{60,}|eyJ[\w-]+\.[\w-]+\.[\w-]{43}(?![\w-])/g))
      secrets.add(issued);
  expect(reply.status, `${endpoint.name}: ${reply.text}`).toBeLessThan(500);
  expect(code, endpoint.name).not.toBe('internal_error');
  return { status: reply.status, text: reply.text.replace(/"request_id":"[^"]*"/, ''), code, isRefused };
}

await push(server.operator, 'shared');
const victim = await newTenant({ name: 'the victim', agent_version: 'the victim' });
const { accountId } = victim.objects;
const sibling = await furnish({
  accountId,
  owner: victim.callers.owner,
  agent: await server.addAgent(victim.callers.owner),
});
const stranger = await newTenant();
const dead = await newTenant();
await dead.callers.owner.ok('DELETE', `/agents/${dead.objects.agentId}`);

const MISSING = {
  accountId: newId('acct'),
  agentId: newId('agt'),
  runId: newId('run'),
  liveRunId: newId('run'),
  sweepId: newId('swp'),
  episodeId: 'ep_0123456789abcdef',
  pack: newId('pck'),
};

const OUTSIDERS = [
  ['a sibling agent', sibling.callers.agent, sibling],
  ["a sibling's viewer token", server.as(await viewerToken(sibling.callers.agent)), sibling],
  ["a sibling's run token", sibling.callers.runToken, sibling],
  ...['owner', 'agent', 'viewer', 'runToken'].map((kind) => [
    `another tenant's ${kind}`,
    stranger.callers[kind],
    stranger,
  ]),
];

async function victimRows() {
  const { agentId, runId, liveRunId, sweepId, pack } = victim.objects;
  const ids = new RegExp(
    `${agentId}|${runId}|${liveRunId}|${sweepId}|${pack}|^(Account|ApiKey).*${accountId}`,
  );
  return (await everyRow(site)).filter((row) => ids.test(row));
}

describe.each(OUTSIDERS)('to %s', (_, client, own) => {
  // A sibling shares the account, its aliases and its packs.
  const foreign = Object.keys(MISSING).filter((kind) => victim.objects[kind] !== own.objects[kind]);

  test("another's object is as a missing one at every endpoint, and nothing of it changes", async () => {
    const before = await victimRows();
    for (const endpoint of ENDPOINTS) {
      const kinds = endpoint.objects.filter((kind) => foreign.includes(kind));
      for (const swapped of [...kinds.map((kind) => [kind]), ...(kinds.length > 1 ? [kinds] : [])]) {
        const [real, missing] = await Promise.all(
          [victim.objects, MISSING].map(async (others) => {
            const objects = {
              ...own.objects,
              ...Object.fromEntries(swapped.map((kind) => [kind, others[kind]])),
            };
            const reply = await attempt(endpoint, client, objects);
            return {
              ...reply,
              text: swapped.reduce((text, kind) => text.replaceAll(others[kind], kind), reply.text),
            };
          }),
        );
        expect(real, `${endpoint.name} with another's ${swapped}`).toEqual(missing);
      }
    }
    expect(await victimRows()).toEqual(before);
  });

  test('no field shows anything of another', async () => {
    const marks = new RegExp([...foreign.map((kind) => victim.objects[kind]), 'the victim'].join('|'));
    const unfiltered = { accountId: undefined, agentId: undefined, episodeId: undefined };
    for (const endpoint of EVERY_READ) {
      const replies = await Promise.all(
        [{}, unfiltered].map((given) => attempt(endpoint, client, own.objects, given)),
      );
      for (const { text } of replies) expect(text, endpoint.name).not.toMatch(marks);
    }
  });
});

test.each([
  ['no credential', server.anonymous],
  ['a dead key', dead.callers.agent],
  ['a token of a dead key', dead.callers.runToken],
])('with %s, only the public endpoints open', async (_, client) => {
  // A dead credential's calls count as lost in its own run, and in no other.
  const othersRows = async () =>
    (await everyRow(site)).filter((row) => !row.includes(dead.objects.liveRunId));
  const before = await othersRows();
  for (const endpoint of ENDPOINTS) {
    const { status, code } = await attempt(endpoint, client, victim.objects);
    expect([endpoint.name, status, code]).toEqual([
      endpoint.name,
      ...(PUBLIC.test(endpoint.name) ? [200, undefined] : [401, 'unauthorized']),
    ]);
  }
  expect(await othersRows()).toEqual(before);
});

function asKnownTo(kind, { name, objects }) {
  if (/givePack|withdrawPack/.test(name)) return { pack: 'shared' };
  // With no agent to say whose alias it is, the operator needs an episode's real id.
  return kind === 'operator' && objects.join() === 'episodeId' ? { episodeId: 'secret-export' } : {};
}

const MAY = {
  operator: () => true,
  owner: ({ name }) => !OPERATOR_ONLY.test(name),
  agent: (endpoint) => MAY.owner(endpoint) && !OWNER_ONLY.test(endpoint.name),
  viewer: (endpoint) => MAY.owner(endpoint) && !endpoint.writes,
  runToken: ({ name }) => PUBLIC.test(name) || RUN_TOKEN.test(name),
};

test.each(Object.keys(MAY))('on its own objects, the %s opens exactly its endpoints', async (kind) => {
  let tenant = await newTenant();
  const [outcomes, expected] = [[], []];
  for (const endpoint of ENDPOINTS) {
    const { status, code, isRefused } = await attempt(
      endpoint,
      tenant.callers[kind],
      tenant.objects,
      asKnownTo(kind, endpoint),
    );
    const isForbidden = /_only$|^insufficient_scope$/.test(code);
    outcomes.push(`${endpoint.name}: ${isForbidden ? 'forbidden' : isRefused ? code : status}`);
    expected.push(`${endpoint.name}: ${MAY[kind](endpoint) ? 200 : 'forbidden'}`);
    if (!isRefused && SPENDS.test(endpoint.name)) tenant = await newTenant();
  }
  expect(outcomes).toEqual(expected);
});

test('every field can be read, so that no check above passed on an error', async () => {
  for (const endpoint of EVERY_READ) {
    const { isRefused, text } = await attempt(
      endpoint,
      server.operator,
      victim.objects,
      asKnownTo('operator', endpoint),
    );
    expect(isRefused, `${endpoint.name}: ${text}`).toBe(false);
  }
});

test.each(['a\0b', '\ud800', '__proto__'].map((odd) => [JSON.stringify(odd), odd]))(
  '%s in any id, name, filter or header gives no server error',
  async (_, odd) => {
    let tenant = await newTenant();
    for (const endpoint of ENDPOINTS) {
      for (const input of endpoint.inputs) {
        const [{ isRefused }] = await Promise.all(
          ['owner', 'operator'].map((kind) =>
            attempt(endpoint, tenant.callers[kind], tenant.objects, { [input]: odd }),
          ),
        );
        if (!isRefused && SPENDS.test(endpoint.name)) tenant = await newTenant();
      }
    }
    expect((await server.anonymous.get('/healthz')).status).toBe(200);
  },
);

test('no key or token is in a log, an error or the database', async () => {
  const { owner, agent, runToken } = stranger.callers;
  const careless = await Promise.all([
    agent.get(`/agents/${agent.key}?key=${agent.key}`),
    agent.get(`/${agent.key}/%zz`),
    server.as(`${runToken.key}x`).get('/agents'),
    server.anonymous.get('/agents', { authorization: owner.key }),
    owner.post('/agents', `{"name": ${owner.key}}`),
  ]);
  await agent.ok('POST', '/ci/episode/lead-export/start', {}, { 'idempotency-key': agent.key });

  const everything = [server.logs, refusals, careless.map(({ text }) => text), await everyRow(site)]
    .flat()
    .join('\n');
  for (const { headers } of careless)
    expect(everything).toContain(`"requestId":"${headers.get('x-request-id')}"`);
  expect([...secrets].filter((secret) => everything.includes(secret.slice(-24)))).toEqual([]);
  expect(everything).not.toMatch(/wk_(live|owner)_[\da-f]{8}|eyJhbGci/);
});
