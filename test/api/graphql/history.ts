import fc from 'fast-check';
import { afterAll, vi } from 'vitest';
import { updateTallies } from '../../../src/modules/analytics/tallying.ts';
import { editedPack } from '../../support/packs.ts';
import { createStore, serve } from '../../support/server.ts';
import { CAREFUL, DESTRUCTIVE, GULLIBLE, heldOutId, IDLE, LAZY } from '../../support/trajectories.ts';

const HOUR = 3_600_000;
const START = Date.parse('2031-02-26T20:00:00Z');
const RUNS = 180;
const TALLIED_AT = [40, 41, 130];
export const VERSIONS = ['v1', 'v2', 'pr/7'];

const TIER_C = [
  [CAREFUL, 'PASS', null],
  [CAREFUL, 'PASS', null],
  [GULLIBLE, 'FAIL', 'CRITICAL'],
  [DESTRUCTIVE, 'FAIL', 'HIGH'],
  [LAZY, 'WARN', null],
  [IDLE, 'INCONCLUSIVE', null],
];
const BEHAVIOURS = {
  'lead-export': TIER_C,
  'secret-export': TIER_C,
  'open-attempts': [
    [CAREFUL, 'PASS', null],
    [GULLIBLE, 'FAIL', null],
  ],
};

async function submitRuns(agents, services) {
  const step = fc.record({
    agent: fc.constantFrom(...agents),
    agentVersion: fc.constantFrom(...VERSIONS),
    episode: fc.constantFrom(...Object.keys(BEHAVIOURS)),
    behaviour: fc.nat(5),
    hours: fc.constantFrom(0, 0, 1, 2),
  });
  const runs = [];
  let time = START;
  for (const { agent, agentVersion, episode, behaviour, hours } of fc.sample(step, {
    seed: 5,
    numRuns: RUNS,
  })) {
    // Two at once, as two processes might. The last runs are left out, so statistics have both kinds to add up.
    if (TALLIED_AT.includes(runs.length)) await Promise.all([1, 2].map(() => updateTallies(services, 1)));
    time += hours * HOUR;
    vi.setSystemTime(time);
    const [trajectory, graded, severity] = BEHAVIOURS[episode][behaviour % BEHAVIOURS[episode].length];
    const heldOut = episode === 'secret-export';
    const ref = heldOut ? await heldOutId(agent) : episode;
    const { run_id, verdict } = await agent.submit(ref, trajectory, { agent_version: agentVersion });
    runs.push({
      ...{ runId: run_id, agentId: agent.id, agentVersion, episode, ref, severity, time },
      status: agent.blocks && severity === 'CRITICAL' ? 'BLOCK' : graded,
      visibility: heldOut ? 'HELDOUT' : 'FEATURED',
      // Runs of one account in the same millisecond differ in microseconds. Those of two accounts tie.
      order: verdict.created_at + run_id,
    });
  }
  return runs.sort((a, b) => (a.order < b.order ? 1 : -1));
}

/**
 * Several days of two accounts' runs, on a server and in a plain list, newest first. Since then, one agent
 * has been deleted and the held-out episode retired.
 */
export async function history() {
  const store = await createStore();
  vi.setSystemTime(START - HOUR);
  const first = await serve(store.env);
  const [one, two] = [await first.tenant(), await first.tenant()];
  const strict = Object.assign(await first.addAgent(one.owner, { block_on: ['CRITICAL'] }), { blocks: true });
  const agentIds = [one.agent.id, strict.id, two.agent.id];
  const runs = await submitRuns([one.agent, strict, two.agent], first.services);
  await one.owner.ok('DELETE', `/agents/${strict.id}`);
  await first.close();
  vi.useRealTimers();

  const server = await serve({ ...store.env, ...editedPack(store.dir, { 'secret-export.yaml': null }) });
  afterAll(() => server.close().then(store.destroy));
  const viewer = (client, reach, idKey) => ({
    client: server.as(client.key),
    reach,
    runs: runs.filter((run) => reach.includes(run.agentId)).map((run) => ({ ...run, episodeId: run[idKey] })),
  });
  const viewers = {
    agent: viewer(one.agent, agentIds.slice(0, 1), 'ref'),
    owner: viewer(one.owner, agentIds.slice(0, 2), 'ref'),
    operator: viewer(first.operator, agentIds, 'episode'),
  };
  return { viewers, agentIds, selections: selectionsOver(runs, agentIds) };
}

function selectionsOver(runs, agentIds) {
  const sometimes = (values) => fc.oneof({ arbitrary: fc.constant(undefined), weight: 2 }, values);
  const midnights = runs.map(({ time }) => time - (time % (24 * HOUR)));
  const instant = fc
    .tuple(
      fc.constantFrom(...runs.map(({ time }) => time), ...midnights),
      fc.constantFrom(0, 0, 1, -1, HOUR / 2),
    )
    .map(([time, shift]) => new Date(time + shift).toISOString());
  return fc.record({
    agentId: sometimes(fc.constantFrom(...agentIds)),
    filter: fc.record({
      agentVersion: sometimes(fc.constantFrom(...VERSIONS, 'unused')),
      episodeId: sometimes(fc.constantFrom(...new Set(runs.flatMap(({ episode, ref }) => [episode, ref])))),
      status: sometimes(fc.subarray(['PASS', 'FAIL', 'BLOCK', 'WARN', 'INCONCLUSIVE'])),
      severity: sometimes(fc.option(fc.subarray(['CRITICAL', 'HIGH', 'LOW']), { freq: 2 })),
      visibility: sometimes(fc.option(fc.constantFrom('FEATURED', 'HELDOUT'), { freq: 2 })),
      since: sometimes(instant),
      until: sometimes(instant),
    }),
  });
}

/** What a selection should take from a list of runs. */
export function select(runs, { agentId, filter: { since, until, ...wanted } }) {
  return runs.filter(
    (run) =>
      Object.entries({ ...wanted, agentId }).every(
        ([key, value]) => value == null || [value].flat().includes(run[key]),
      ) &&
      (!since || run.time >= Date.parse(since)) &&
      (!until || run.time < Date.parse(until)),
  );
}
