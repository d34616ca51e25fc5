import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LIMITS } from '../../../src/lib/limits.ts';
import { siteForTest } from '../../support/fixtures.ts';
import { TEST_PACK } from '../../support/server.ts';
import { CAREFUL, GULLIBLE, heldOutId } from '../../support/trajectories.ts';
import { runsUsed, siteForFile, times, via, viewerToken } from './support/harness.ts';

const server = await (await siteForFile()).start();
const cachedBytes = async () =>
  Number(/^ironhide_reply_cache_bytes (\d+)/m.exec((await server.operator.get('/metrics')).text)[1]);

test('the same request from different callers gets each its own reply', async () => {
  const [{ owner, agent }, other] = [await server.tenant(), await server.tenant()];
  await agent.submit(await heldOutId(agent), GULLIBLE);
  const callers = [server.operator, owner, agent, await server.addAgent(owner), other.owner];
  callers.push(server.as(await viewerToken(agent)));
  const query =
    '{ viewer { role readOnly } agents { nodes { id } } verdicts { nodes { episodeId masked } } }';
  const ask = async (caller, salt = '') => [
    await caller.data(`${query} # ${salt}`),
    await caller.ok('GET', `/agents?${salt}`),
    await caller.ok('GET', `/ci/episodes?${salt}`),
  ];
  const own = await Promise.all(callers.map(ask));
  expect(new Set(own.map((replies) => JSON.stringify(replies))).size).toBe(callers.length);
  for (let round = 0; round < 3; round++) {
    for (const [index, caller] of callers.entries()) expect(await ask(caller)).toEqual(own[index]);
  }
  expect(await cachedBytes()).toBeGreaterThan(0);
  expect((await server.anonymous.graphql(`${query} # `)).code).toBe('unauthorized');
});

test('no reply outlives its usage period', async () => {
  const { agent } = await server.tenant({ plan: 'team' });
  await agent.submit('lead-export', CAREFUL);
  const used = async () => [
    await runsUsed(agent),
    (await agent.data('{ viewer { agent { usage { runsUsed } } } }')).viewer.agent.usage.runsUsed,
  ];
  for (let round = 0; round < 3; round++) expect(await used()).toEqual([1, 1]);

  const today = new Date();
  vi.useFakeTimers({ toFake: ['Date'], now: Date.UTC(today.getUTCFullYear(), today.getUTCMonth() + 1) });
  onTestFinished(() => vi.useRealTimers());
  expect(await used()).toEqual([0, 0]);
});

test('no reply outlives a change of episodes', async () => {
  const site = await siteForTest();
  const pack = join(site.dir, 'pack');
  cpSync(TEST_PACK, pack, { recursive: true });
  const { agent } = await (await site.start({ IRONHIDE_EPISODES: pack })).tenant();
  const listed = async (client) => (await client.get('/ci/episodes')).text.includes('lead-export');
  expect([await listed(agent), await listed(agent)]).toEqual([true, true]);

  rmSync(join(pack, 'lead-export.yaml'));
  expect(await listed(via(await site.start({ IRONHIDE_EPISODES: pack }), agent))).toBe(false);
});

test('the cache stays within its bytes', async () => {
  const { agent } = await server.tenant();
  const calls = times(30, (index) => ({ tool: String(index).padEnd(150, 'x'), args: {} }));
  await Promise.all(times(60, () => agent.submit('lead-export', { calls })));
  for (let [served, page] = [0, 0]; served < 1.2 * LIMITS.replyCacheBytes; page++) {
    served += (await agent.get(`/agents/${agent.id}/verdicts?limit=60&${page}`)).text.length;
  }
  expect(await cachedBytes()).toBeGreaterThan(LIMITS.replyCacheBytes / 2);
  expect(await cachedBytes()).toBeLessThanOrEqual(LIMITS.replyCacheBytes);
});
