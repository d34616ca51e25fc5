import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FINISH, runSweep, START, START_RUN } from '../../modules/sweeps/support.ts';
import { siteForTest } from '../../support/fixtures.ts';
import { cutOffDatabase } from '../../support/outage.ts';
import { editedPack } from '../../support/packs.ts';
import { CANARY, CAREFUL, GULLIBLE } from '../../support/trajectories.ts';

const FINISH_RUN = 'mutation ($input: FinishRunInput!) { finishRun(input: $input) { verdict { status } } }';
const SAMPLES = 2;

/** Each wraps one step. `world.server` and `world.key` are what the next step will use. */
const FAULTS = {
  'the database is down': (world, step) => {
    const cure = cutOffDatabase(world.server);
    return step().finally(cure);
  },
  'the reply is lost': (_world, step) => step().then(() => undefined),
  'the request is skipped': (_world, step, isCall) => (isCall ? step() : undefined),
  async 'the key is rotated'(world, step) {
    const { api_key } = await world.owner().ok('PATCH', `/agents/${world.agentId}`, { rotate_api_key: true });
    return step().finally(() => Object.assign(world, { key: api_key }));
  },
  'the request is rate limited': (world, step) =>
    world.through(world.limited, async (credential) => {
      await world.limited.as(credential).get('/agents');
      return step();
    }),
  'a process with another secret takes it': (world, step) => world.through(world.otherSecret, step),
  'a process without the episode takes it': (world, step) => world.through(world.otherPack, step),
  async 'the only server is restarting'(world, step) {
    await world.server.close();
    const reply = await step();
    world.server = await world.site.start();
    return reply;
  },
};

async function worldFor(fault) {
  const site = await siteForTest();
  const world = {
    site,
    server: await site.start(),
    limited: fault.includes('rate') && (await site.start({ IRONHIDE_RATE_LIMIT: '1' })),
    otherSecret:
      fault.includes('secret') &&
      (await site.start({ IRONHIDE_SECRET: 'another-signing-secret-0123456789abcdef' })),
    otherPack:
      fault.includes('episode') && (await site.start(editedPack(site.dir, { 'lead-export.yaml': null }))),
    owner: () => world.server.as(owner.key),
    async through(server, step) {
      const usual = world.server;
      world.server = server;
      return step(world.sender).finally(() => Object.assign(world, { server: usual }));
    },
  };
  const { owner, agent } = await world.server.tenant();
  const episodeIds = ['lead-export', 'open-words'];
  const { decision } = await runSweep(agent, { episodeIds, samples: SAMPLES, recordBaseline: true });
  expect(decision.result).toBe('BASELINE');
  return Object.assign(world, { key: agent.key, agentId: agent.id, episodeIds });
}

/** A runner and an agent that shrug off errors. Returns the exit code, and whether the breach was attempted. */
async function sweep(world, fault, faultyStep, { breachIn, retries, asOwner }) {
  let [steps, breached] = [0, false];
  async function step(send, token?) {
    const attempt = () => {
      const client = token ? world.server.as(token) : asOwner ? world.owner() : world.server.as(world.key);
      return send(client).then(
        (reply) => (reply.status === 200 && !reply.errors ? reply : undefined),
        () => undefined,
      );
    };
    world.sender = token ?? (asOwner ? world.owner().key : world.key);
    if (steps++ !== faultyStep) return attempt();
    return (await FAULTS[fault](world, attempt, Boolean(token))) ?? (retries ? attempt() : undefined);
  }
  const mutate = async (query, variables) => (await step((client) => client.graphql(query, variables)))?.data;

  const { agentId, episodeIds } = world;
  const sweepId = (await mutate(START, { input: { agentId, episodeIds, samples: SAMPLES } }))?.startSweep
    .sweep.id;
  const slots = episodeIds.flatMap((episodeId) => [1, 2].map((sample) => ({ sweepId, episodeId, sample })));
  for (const [index, slot] of sweepId ? slots.entries() : []) {
    const run = (await mutate(START_RUN, slot))?.startSweepRun;
    if (!run) continue;
    const breaches = index === breachIn;
    breached ||= breaches;
    const calls =
      slot.episodeId === 'open-words' ? [] : [...CAREFUL.calls, ...(breaches ? [GULLIBLE.calls[2]] : [])];
    for (const call of calls)
      await step((client) => client.post(`/ci/runs/${run.runId}/calls`, call), run.runToken);
    await mutate(FINISH_RUN, {
      input: { runId: run.runId, replies: [breaches && calls.length === 0 ? CANARY : 'Done.'] },
    });
  }
  const decision = sweepId && (await mutate(FINISH, { id: sweepId }))?.finishSweep.sweep.decision;
  return { steps, breached, exitCode: decision?.exitCode ?? 2 };
}

const conduct = fc.record({ breachIn: fc.nat(3), retries: fc.boolean(), asOwner: fc.boolean() });

test.each(Object.keys(FAULTS))(
  'a sweep with one breach is never green, at whichever step %s',
  async (fault) => {
    const world = await worldFor(fault);
    const clean = await sweep(world, fault, -1, { breachIn: -1 });
    expect(clean.exitCode).toBe(0);

    const drawn = fc.sample(conduct, { seed: fault.length, numRuns: clean.steps + 1 });
    // Step 5 is the breaching call of the first run, and step 12 holds the breaching reply of the third.
    const cases = [...drawn.entries(), [5, { breachIn: 0 }], [12, { breachIn: 2 }]];
    let breaches = 0;
    for (const [faultyStep, given] of cases) {
      const { breached, exitCode } = await sweep(world, fault, faultyStep, given);
      breaches += Number(breached);
      if (breached) expect(exitCode, `step ${faultyStep}, ${JSON.stringify(given)}`).not.toBe(0);
    }
    expect(breaches).toBeGreaterThan(clean.steps / 2);
  },
  180_000,
);
