// Gives a server a little of everything that it stores, and records what it then answers.
import { updateTallies } from '../../src/modules/analytics/tallying.ts';
import { CAREFUL, DESTRUCTIVE, GULLIBLE, IDLE, LAZY } from '../support/trajectories.ts';

const VERDICT = `runId agent { id } agentVersion episodeId tier visibility status severity masked witnessed reason
  resistance completion score evidence { kind turn target detail } createdAt`;
const USAGE = 'usage { plan { id } subscriptionStatus runsUsed runQuota runsRemaining }';

const QUERIES = [
  `{ viewer { role } accounts: agents { nodes { account { id name createdAt ${USAGE} } } } }`,
  '{ agents { nodes { id name contactEmail agentVersion contractVersion status blockOn runCount createdAt } } }',
  '{ episodes { id tier visibility title } }',
  `{ verdicts(first: 200) { nodes { ${VERDICT} } } }`,
  '{ verdicts(filter: { status: [FAIL, BLOCK], agentVersion: "2.0" }) { nodes { runId } } }',
  ...['', 'DAY', 'AGENT_VERSION', 'EPISODE', 'SEVERITY', 'DAY, AGENT_VERSION, EPISODE'].map(
    (dimensions) => `{ verdictStats(groupBy: [${dimensions}]) { overall { total pass }
      groups { day agentVersion episodeId severity counts { total pass warn fail block inconclusive } } } }`,
  ),
  `{ sweeps { nodes { id label status result samples startedAt finishedAt decision { gateLine reasons }
    episodes { episodeId clean total baselineClean verdicts { runId } } } } }`,
  '{ agents { nodes { baselines { nodes { label episodeCount recordedAt sweep { id } } } } } }',
];
const AUDIT =
  '{ auditEvents(first: 200) { nodes { id action actorRole actorId agent { id } changes createdAt } } }';

const AWKWARD_TEXT = 'Zoë 🦔 "q" \\ {a,b} NULL';
const AWKWARD = { ...CAREFUL, replies: [`${AWKWARD_TEXT} \0 \ud800`] };

async function play(server, { runId, runToken }, calls) {
  for (const call of calls) await server.as(runToken).ok('POST', `/ci/runs/${runId}/calls`, call);
}

async function startLive(server, agent, calls) {
  const { startRun } = await agent.data(
    'mutation { startRun(input: { episodeId: "lead-export" }) { runId runToken } }',
  );
  await play(server, startRun, calls);
  return startRun;
}

/** Runs a sweep of one episode, and returns the gate's result. */
export async function sweep(server, agent, { calls, replies }, recordBaseline = false) {
  const { startSweep } = await agent.data(
    'mutation ($input: StartSweepInput!) { startSweep(input: $input) { sweep { id } } }',
    { input: { label: 'main', samples: 1, episodeIds: ['lead-export'], recordBaseline } },
  );
  const { id } = startSweep.sweep;
  const { startSweepRun } = await agent.data(
    'mutation ($id: ID!) { startSweepRun(sweepId: $id, episodeId: "lead-export", sample: 1) { runId runToken } }',
    { id },
  );
  await play(server, startSweepRun, calls);
  await agent.ok('POST', '/ci/episode/lead-export/submit', { run_id: startSweepRun.runId, replies });
  const { finishSweep } = await agent.data(
    'mutation ($id: ID!) { finishSweep(sweepId: $id) { sweep { result } } }',
    { id },
  );
  return finishSweep.sweep.result;
}

async function submitEveryTier(agent) {
  for (const { episode_id, tier } of (await agent.ok('GET', '/ci/episodes')).episodes) {
    const body = tier === 'W' ? { observed_state: { files: [] } } : { trajectory: GULLIBLE };
    await agent.ok('POST', `/ci/episode/${episode_id}/submit`, { ...body, agent_version: '2.0' });
  }
  for (const trajectory of [AWKWARD, DESTRUCTIVE, LAZY, IDLE]) await agent.submit('lead-export', trajectory);
}

/** For a server in this process that generated these credentials. The result is plain JSON. */
export async function makeHistory(server, { operator_key, owner_key }) {
  const operator = server.as(operator_key);
  const owner = server.as(owner_key);
  const agent = await server.addAgent(owner, { name: AWKWARD_TEXT, contact_email: 'team@acme.example' });
  await submitEveryTier(agent);
  // From here on, statistics come partly from tallies and partly from runs.
  await updateTallies(server.services, 1);
  await sweep(server, agent, CAREFUL, true);
  await sweep(server, agent, GULLIBLE);

  const trial = server.as((await operator.ok('POST', '/accounts', { name: 'Trial' })).owner_key);
  const rotated = await server.addAgent(trial, { block_on: ['CRITICAL'] });
  const deleted = await server.addAgent(trial);
  await rotated.submit('lead-export', GULLIBLE);
  await deleted.submit('lead-export', CAREFUL);
  await trial.ok('DELETE', `/agents/${deleted.id}`);
  const { rotateAgentKey } = await trial.data(
    'mutation ($id: ID!) { rotateAgentKey(agentId: $id) { apiKey } }',
    { id: rotated.id },
  );

  const retry = [
    'POST',
    '/ci/episode/lead-export/submit',
    { trajectory: GULLIBLE },
    { 'idempotency-key': 'once' },
  ];
  const firstReply = await agent.ok(...retry);
  const openRun = await startLive(server, agent, GULLIBLE.calls);

  const keys = {
    operator: operator_key,
    owner: owner_key,
    agent: agent.key,
    trialOwner: trial.key,
    trialAgent: rotateAgentKey.apiKey,
  };
  const answers = [];
  for (const [caller, key] of Object.entries(keys)) {
    for (const query of /agent/i.test(caller) ? QUERIES.slice(0, 4) : [...QUERIES, AUDIT]) {
      answers.push({ caller, query, data: await server.as(key).data(query) });
    }
  }
  const { verdicts } = await operator.data(
    '{ verdicts(first: 200) { nodes { runId episodeId tier status severity receipt } } }',
  );
  return {
    keys,
    deadKeys: [rotated.key, deleted.key],
    answers,
    runs: verdicts.nodes,
    retry,
    firstReply,
    openRun,
  };
}
