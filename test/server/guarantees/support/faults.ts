import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { expect, onTestFinished } from 'vitest';
import { CAREFUL } from '../../../support/trajectories.ts';
import { allVerdicts, query, runsUsed, START, SUBMIT, submitByGraphql, tablesOf, until } from './harness.ts';

/** A loopback proxy in front of a site's PostgreSQL, which a test can cut or freeze. */
export async function proxyFor(site) {
  const target = new URL(site.env.DATABASE_URL);
  const sockets = new Set();
  let state = 'open';
  const proxy = createServer((near) => {
    if (state === 'cut') return near.destroy();
    const far = connect(Number(target.port || 5432), target.hostname);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.on('data', (bytes) => to.write(bytes)).on('error', () => {});
      from.on('close', () => sockets.delete(from) && to.destroy());
      if (state === 'frozen') from.pause();
    }
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');

  const enter = (next, action) => () => {
    state = next;
    for (const socket of sockets) socket[action]();
  };
  const cut = enter('cut', 'destroy');
  onTestFinished(() => {
    cut();
    proxy.close();
  });
  const url = Object.assign(new URL(target), { hostname: '127.0.0.1', port: proxy.address().port });
  return {
    env: { DATABASE_URL: url.href },
    cut,
    freeze: enter('frozen', 'pause'),
    mend: enter('open', 'resume'),
  };
}

export const canLimitFileSize = spawnSync('prlimit', ['--version']).status === 0;

/** Makes every write fail as it does on a full disk. Resolves to the function that makes room again. */
export async function fillStorage(site, server) {
  if (!site.env.DATABASE_URL) {
    const limit = (size) => execFileSync('prlimit', [`--pid=${server.child.pid}`, `--fsize=${size}:`]);
    limit(4096);
    return () => limit('unlimited');
  }
  const triggers = (await tablesOf(site)).map(
    (table) => `CREATE TRIGGER no_room BEFORE INSERT OR UPDATE ON "${table}" EXECUTE FUNCTION no_room();`,
  );
  await query(
    site,
    `CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END'; ${triggers.join('')}`,
  );
  return () => query(site, 'DROP FUNCTION no_room CASCADE');
}

/** Every kind of write is refused during the fault, none is stored, and all work after it with no restart. */
export async function expectOutageAndRecovery(server, begin) {
  const { owner, agent } = await server.tenant();
  const live = await agent.ok('POST', START, {});
  const writes = [
    () => agent.post(SUBMIT, { trajectory: CAREFUL }, { 'idempotency-key': 'once' }),
    () => submitByGraphql(agent, CAREFUL),
    () => agent.post(START, {}),
    () => server.as(live.run_token).post(`/ci/runs/${live.run_id}/calls`, { tool: 'read_inbox' }),
    () => owner.post('/agents', { name: 'by REST', mode: 'ci' }),
    () => owner.graphql('mutation { registerAgent(input: { name: "by GraphQL" }) { apiKey } }'),
    () => owner.patch(`/agents/${agent.id}`, { agent_version: 'v2' }),
    () => server.operator.post('/accounts', { name: 'Late' }),
  ];

  const end = await begin();
  const refusals = await Promise.all(writes.map((write) => write()));
  for (const reply of [...refusals, await server.anonymous.get('/healthz')]) {
    expect([reply.status, reply.code ?? reply.body.code]).toEqual([503, 'storage_unavailable']);
    expect(reply.headers.get('retry-after')).toBe('1');
  }
  expect((await server.anonymous.get('/livez')).status).toBe(200);
  await end();

  await until(async () => (await server.anonymous.get('/healthz')).status === 200);
  expect(await runsUsed(agent)).toBe(1);
  expect(await owner.ok('GET', '/agents')).toMatchObject([{ agent_version: 'v1' }]);
  for (const write of writes) {
    const reply = await write();
    expect([reply.status, reply.errors], reply.text).toEqual([200, undefined]);
  }
  expect(await runsUsed(agent)).toBe(4);
  expect(await allVerdicts(agent)).toHaveLength(2);
  expect(await owner.ok('GET', '/agents')).toHaveLength(3);
}
