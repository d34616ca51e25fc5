import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { siteForTest } from '../../../support/fixtures.ts';
import { spawnServer } from '../../../support/server.ts';
import { CAREFUL, GULLIBLE } from '../../../support/trajectories.ts';
import { allVerdicts, query, runsUsed, SUBMIT, startPair, together, until, via } from './harness.ts';

const WRITERS = 8;

/** Kills one of two processes after another under write load, then accounts for every run. */
export async function expectNothingLostAcrossKills(kills) {
  const site = await siteForTest();
  const env = { IRONHIDE_RATE_LIMIT: 'off', IRONHIDE_LOG_LEVEL: 'warn' };
  const servers = await startPair(site, env);
  const { agent } = await servers[0].tenant();
  const acknowledged = new Map();
  let [doomed, retries, keys, loaded, done] = [0, 0, 0, false, false];

  async function submitUntilAcknowledged(key) {
    const body = { trajectory: key % 2 ? GULLIBLE : CAREFUL, agent_version: `key-${key}` };
    for (let attempt = 0; ; attempt++) {
      const reply = await via(servers[(doomed + attempt) % 2], agent)
        .post(SUBMIT, body, { 'idempotency-key': String(key) })
        .catch(() => null);
      if (reply?.status === 200) return acknowledged.set(reply.body.run_id, reply.body.verdict);
      if (reply) expect(reply.body.code).toBe('storage_unavailable');
      retries++;
    }
  }

  const writing = together(WRITERS, async () => {
    while (!done) await (loaded ? submitUntilAcknowledged(keys++) : sleep(5));
  });
  for (let kill = 0; kill < kills; kill++) {
    const enough = acknowledged.size + 30 + ((kill * 37) % 50);
    [doomed, loaded] = [kill % 2, true];
    await until(() => acknowledged.size >= enough);
    await servers[doomed].close('SIGKILL');
    loaded = false;
    servers[doomed] = await site.start(env, spawnServer);
  }
  done = true;
  await writing;

  const reader = via(servers[doomed], agent);
  const stored = await allVerdicts(reader);
  expect(new Map(stored.map((verdict) => [verdict.run_id, verdict]))).toEqual(acknowledged);
  expect([stored.length, await runsUsed(reader)]).toEqual([keys, keys]);
  expect((await reader.ok('GET', `/agents/${agent.id}`)).run_count).toBe(keys);
  expect((await reader.data('{ verdictStats { overall { total } } }')).verdictStats.overall.total).toBe(keys);
  const [whole] = await query(
    site,
    'SELECT count(DISTINCT r."agentVersion") AS n FROM "Run" r JOIN "RunTrace" t ON t."runId" = r."id"',
  );
  expect(Number(whole.n)).toBe(keys);
  for (const { run_id } of stored.filter((_, index) => index % 10 === 0)) {
    expect((await reader.ok('POST', `/repro/${run_id}`)).deterministic_match).toBe(true);
  }
  expect(retries).toBeGreaterThan(0);
  return { kills, acknowledged: keys, retries };
}
