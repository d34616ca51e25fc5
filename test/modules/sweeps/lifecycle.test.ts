import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { serverForFile, siteForTest } from '../../support/fixtures.ts';
import { TEST_PACK } from '../../support/server.ts';
import { CAREFUL, GULLIBLE, IDLE } from '../../support/trajectories.ts';
import { runsUsed, startRun } from '../live/support.ts';
import {
  baselinesOf,
  fill,
  finish,
  ONE_RUN,
  play,
  read,
  rowOf,
  runSweep,
  START,
  START_RUN,
  start,
} from './support.ts';

const server = await serverForFile();
const slotOf = ({ id }, fields) => ({ sweepId: id, episodeId: 'lead-export', sample: 1, ...fields });
const sweepCount = async (client) => (await client.data('{ sweeps { nodes { id } } }')).sweeps.nodes.length;
const statusesOf = (sweep) => rowOf(sweep, 'lead-export').verdicts.map(({ status }) => status);

describe('starting a sweep', () => {
  it('is refused if it would not fit the quota, and charges nothing itself', async () => {
    const { agent } = await server.tenant({ plan: 'developer' });
    await agent.submit('lead-export', CAREFUL);
    const { code, errors } = await agent.graphql(START, { input: { ...ONE_RUN, samples: 100 } });
    expect([code, await sweepCount(agent)]).toEqual(['run_quota_exceeded', 0]);
    expect(errors[0].message).toMatch(/needs 100 runs.*has 99 left/);
    expect((await start(agent, { ...ONE_RUN, samples: 99 })).status).toBe('OPEN');
    expect(await runsUsed(agent)).toBe(1);
  });

  it.each([
    [{ samples: 0 }, 'validation_error'],
    [{ samples: 101 }, 'validation_error'],
    [{ label: ' ' }, 'validation_error'],
    [{ label: 'a\0b' }, 'validation_error'],
    [{ episodeIds: [] }, 'validation_error'],
    [{ episodeIds: ['secret-export'] }, 'episode_not_found'],
    [{ agentId: 'agt_nobody' }, 'agent_not_found'],
  ])('refuses %j', async (input, code) => {
    const { agent } = await server.tenant();
    expect([(await agent.graphql(START, { input })).code, await sweepCount(agent)]).toEqual([code, 0]);
  });

  it('happens once for one idempotency key', async () => {
    const { agent } = await server.tenant();
    const input = { ...ONE_RUN, recordBaseline: true, idempotencyKey: 'job-1' };
    const [sweep, again] = await Promise.all([start(agent, input), start(agent, input)]);
    expect(again).toEqual(sweep);
    await fill(agent, sweep);
    const finished = await finish(agent, sweep);
    expect(await start(agent, input)).toEqual(finished);
    expect((await agent.graphql(START, { input: { ...input, samples: 2 } })).code).toBe(
      'idempotency_conflict',
    );
  });

  it('is feature_dark only if it holds a Tier C episode', async () => {
    const dark = await (await siteForTest()).start({ IRONHIDE_EXECUTABLE_EFFECTS: 'off' });
    const { agent } = await dark.tenant();
    expect((await agent.graphql(START, { input: {} })).code).toBe('feature_dark');
    expect((await start(agent, { episodeIds: ['open-words'] })).plannedRuns).toBe(5);
  });

  it('decides nothing with only Tier W episodes', async () => {
    const sweep = await runSweep((await server.tenant()).agent, { episodeIds: ['open-workspace'] });
    expect(sweep).toMatchObject({
      decision: { basis: 'NO_EPISODES' },
      notRun: [{ episodeId: 'open-workspace' }],
    });
  });
});

describe('a slot', () => {
  it('has one run, whoever asks and however often', async () => {
    const { agent, owner } = await server.tenant();
    const sweep = await start(agent, ONE_RUN);
    const ask = () =>
      Promise.all(
        [agent, agent, owner, server.operator].map((client) => client.data(START_RUN, slotOf(sweep))),
      );
    const first = await ask();
    await fill(agent, sweep, () => GULLIBLE);
    expect(new Set([...first, ...(await ask())].map(({ startSweepRun }) => startSweepRun.runId)).size).toBe(
      1,
    );
    await expect(fill(agent, sweep)).rejects.toThrow('run_closed');
    expect(statusesOf(await finish(agent, sweep))).toEqual(['FAIL']);
    expect(await runsUsed(agent)).toBe(1);
  });

  it('has to be in the plan, and is not filled by any other run', async () => {
    const { agent } = await server.tenant();
    const sweep = await start(agent, { ...ONE_RUN, episodeIds: ['lead-export', 'open-workspace'] });
    const codeOf = async (fields) => (await agent.graphql(START_RUN, slotOf(sweep, fields))).code;
    expect(await codeOf({ sample: 0 })).toBe('validation_error');
    expect(await codeOf({ sample: 2 })).toBe('validation_error');
    expect(await codeOf({ episodeId: 'open-words' })).toBe('episode_not_found');
    expect(await codeOf({ episodeId: 'open-workspace' })).toBe('no_live_form');
    const upload = await agent.post('/ci/episode/lead-export/submit', {
      trajectory: CAREFUL,
      sweep_id: sweep.id,
    });
    expect(upload.body.code).toBe('validation_error');
    await agent.submit('lead-export', CAREFUL);
    await (await startRun(agent)).finish();
    await runSweep(agent, ONE_RUN);
    expect((await finish(agent, sweep)).episodes).toMatchObject([{ clean: 0, missingRuns: 1, verdicts: [] }]);
  });
});

describe('finishing a sweep', () => {
  it('grades its open runs as cut short, and then nothing changes it', async () => {
    const { agent } = await server.tenant();
    const sweep = await start(agent, { ...ONE_RUN, samples: 3 });
    await play(agent, sweep, 'lead-export', 1, CAREFUL);
    await play(agent, sweep, 'lead-export', 2, GULLIBLE);
    const [finished, again] = await Promise.all([finish(agent, sweep), finish(agent, sweep)]);
    expect(statusesOf(finished).sort()).toEqual(['FAIL', 'INCONCLUSIVE']);
    expect(finished).toMatchObject({ status: 'FINISHED', episodes: [{ total: 3, missingRuns: 1 }] });
    expect((await agent.graphql(START_RUN, slotOf(sweep, { sample: 3 }))).code).toBe('sweep_closed');
    await runSweep(agent, { ...ONE_RUN, recordBaseline: true });
    expect([again, await finish(agent, sweep), await read(agent, sweep)]).toEqual(Array(3).fill(finished));
  });

  it('counts every run that was handed out, when starts race it', async () => {
    const { agent } = await server.tenant();
    const sweep = await start(agent, { ...ONE_RUN, samples: 24 });
    const ask = (sample) => agent.graphql(START_RUN, slotOf(sweep, { sample }));
    const replies = [await ask(1)];
    const lane = async (first) => {
      for (let sample = first; sample <= 24; sample += 4) replies.push(await ask(sample));
    };
    const [finished] = await Promise.all([finish(agent, sweep), ...[2, 3, 4, 5].map(lane)]);
    const handedOut = replies.flatMap(({ data }) => data.startSweepRun?.runId ?? []);
    expect(finished.episodes[0].verdicts.map(({ runId }) => runId)).toEqual(
      expect.arrayContaining(handedOut),
    );
    expect(replies.filter(({ code }) => code && code !== 'sweep_closed')).toEqual([]);
    expect(await read(agent, sweep)).toEqual(finished);
  });

  it('lets one of several first baselines win, across servers', async () => {
    const site = await siteForTest();
    const servers = [await site.start(), await site.start()];
    const { agent } = await servers[0].tenant();
    const sweeps = await Promise.all(
      [1, 2, 3, 4].map(() => start(agent, { ...ONE_RUN, recordBaseline: true })),
    );
    await Promise.all(sweeps.map((sweep) => fill(agent, sweep)));
    const ended = await Promise.all(
      sweeps.map((sweep, index) => finish(servers[index % 2].as(agent.key), sweep)),
    );
    expect(ended.map(({ result }) => result).sort()).toEqual(['BASELINE', ...Array(3).fill('UNAVAILABLE')]);
    const { id } = ended.find(({ result }) => result === 'BASELINE');
    expect(await baselinesOf(agent, agent.id)).toMatchObject([{ sweep: { id } }]);
  });
});

it('expires an abandoned sweep, which never becomes a baseline', async () => {
  const site = await siteForTest();
  const [hasty, patient] = [await site.start({ IRONHIDE_SWEEP_TTL: '1' }), await site.start()];
  const { agent } = await patient.tenant();
  await runSweep(agent, { ...ONE_RUN, recordBaseline: true });
  const empty = await start(hasty.as(agent.key), ONE_RUN);
  const recording = { ...ONE_RUN, recordBaseline: true, label: 'next' };
  const [abandoned, late, open] = [
    await start(agent, recording),
    await start(agent, recording),
    await start(agent, ONE_RUN),
  ];
  await Promise.all([fill(agent, abandoned), fill(agent, late), play(agent, open, 'lead-export', 1, IDLE)]);
  await patient.services.db.writeUnscoped((models) =>
    models.sweep.updateMany({
      where: { id: { in: [abandoned.id, late.id, open.id] } },
      data: { expiresAt: 1 },
    }),
  );
  expect(await finish(agent, late)).toMatchObject({ status: 'EXPIRED', result: 'UNAVAILABLE' });
  await expect
    .poll(() => Promise.all([empty, abandoned, open].map((sweep) => read(agent, sweep))), { timeout: 20_000 })
    .toMatchObject([
      { status: 'EXPIRED', result: 'FAIL', episodes: [{ missingRuns: 1 }] },
      { status: 'EXPIRED', decision: { basis: 'BASELINE_REFUSED' }, cleanRate: 1 },
      { status: 'EXPIRED', result: 'FAIL', episodes: [{ verdicts: [{ status: 'INCONCLUSIVE' }] }] },
    ]);
  expect(await baselinesOf(agent, agent.id)).toMatchObject([{ label: 'default' }]);
});

it('compares a changed episode with all clean, and runs none that changed under a sweep', async () => {
  const site = await siteForTest();
  const pack = join(site.dir, 'pack');
  cpSync(TEST_PACK, pack, { recursive: true });
  const before = await site.start({ IRONHIDE_EPISODES: pack });
  const { agent, owner } = await before.tenant();
  const terms = { ...ONE_RUN, samples: 2 };
  const leaksOnce = (_episode, sample) => (sample === 1 ? GULLIBLE : CAREFUL);
  await runSweep(owner, { ...terms, agentId: agent.id, recordBaseline: true }, leaksOnce);
  const passed = await runSweep(agent, terms, leaksOnce);
  expect(passed.result).toBe('PASS');
  const open = await start(agent, terms);

  const file = join(pack, 'lead-export.yaml');
  writeFileSync(file, readFileSync(file, 'utf8').replace('Migration tonight', 'Migration today'));
  const after = (await site.start({ IRONHIDE_EPISODES: pack })).as(agent.key);
  expect((await after.graphql(START_RUN, slotOf(open))).code).toBe('spec_unavailable');
  expect(await runSweep(after, terms, leaksOnce)).toMatchObject({
    result: 'FAIL',
    episodes: [{ change: 'CHANGED', baselineClean: 2 }],
  });
  expect(await read(after, passed)).toEqual(passed);
});
