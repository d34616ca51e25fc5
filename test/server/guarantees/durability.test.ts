import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { readCredentials } from '../../../src/lib/data-dir.ts';
import { siteForTest } from '../../support/fixtures.ts';
import { POSTGRES_URL, spawnServer } from '../../support/server.ts';
import { CAREFUL } from '../../support/trajectories.ts';
import { canLimitFileSize, expectOutageAndRecovery, fillStorage, proxyFor } from './support/faults.ts';
import { allVerdicts, mailingOut, runsUsed, SUBMIT, tally, together, until, via } from './support/harness.ts';
import { expectNothingLostAcrossKills } from './support/kills.ts';

test('every acknowledged run outlives SIGKILL, and is stored and charged once', async () => {
  await expectNothingLostAcrossKills(2);
});

test('SIGTERM finishes a request in flight, ends idle connections and subscriptions, and exits 0', async () => {
  const site = await siteForTest();
  const server = await site.start({}, spawnServer);
  const { agent } = await server.tenant();
  const feed = await agent.subscribe('subscription { verdictAdded { runId } }');
  const keptAlive = () => new Agent({ keepAlive: true });
  const [idle] = await once(request(`${server.url}/healthz`, { agent: keptAlive() }).end(), 'response');
  const idleClosed = once(idle.socket, 'close');
  idle.resume();

  // Large enough to need a grading worker, which then has to start during the drain.
  const body = JSON.stringify({ trajectory: mailingOut('Thank you. '.repeat(5000)) });
  const inFlight = request(server.url + SUBMIT, {
    method: 'POST',
    agent: keptAlive(),
    headers: { authorization: `Bearer ${agent.key}`, 'content-length': body.length, expect: '100-continue' },
  });
  await once(inFlight, 'continue');
  const exit = server.close('SIGTERM');
  await idleClosed;
  expect(await feed.next()).toBeUndefined();
  const [response] = await once(inFlight.end(body), 'response');
  const { verdict } = await json(response);

  expect([response.statusCode, await exit]).toEqual([200, 0]);
  expect(readCredentials(site.dir).url).toBeUndefined();
  expect(server.logs.join()).not.toContain('cut off');
  expect(await allVerdicts(via(await site.start(), agent))).toEqual([verdict]);
});

test.runIf(POSTGRES_URL || canLimitFileSize)('a full database refuses writes, then recovers', async () => {
  const site = await siteForTest();
  const server = await site.start({}, spawnServer);
  await expectOutageAndRecovery(server, () => fillStorage(site, server));
});

test.runIf(POSTGRES_URL)('a database that is down refuses everything, then recovers', async () => {
  const site = await siteForTest();
  const proxy = await proxyFor(site);
  await expectOutageAndRecovery(await site.start(proxy.env), () => {
    proxy.cut();
    return proxy.mend;
  });
});

test.runIf(POSTGRES_URL)('a subscriber cut off from the database misses nothing', async () => {
  const site = await siteForTest();
  const proxy = await proxyFor(site);
  const [cutOff, other] = [await site.start(proxy.env), await site.start()];
  const { agent } = await other.tenant();
  const feed = await via(cutOff, agent).subscribe('subscription { verdictAdded { runId agent { id } } }');

  proxy.cut();
  const during = await agent.submit('lead-export', CAREFUL);
  await until(() => cutOff.logs.some((line) => line.includes('A database connection failed')));
  const listening = once(cutOff.services.db.events, 'verdicts');
  proxy.mend();
  expect((await feed.next()).data.verdictAdded.runId).toBe(during.run_id);
  await listening;
  const announced = once(cutOff.services.db.events, 'verdicts');
  const after = await agent.submit('lead-export', CAREFUL);
  expect((await feed.next()).data.verdictAdded.runId).toBe(after.run_id);
  expect((await announced)[0]).toMatch(/^acct_/);
});

test('refused transactions take no acknowledged write with them', async () => {
  const site = await siteForTest();
  const { owner, agent } = await (await site.start()).tenant({ name: 'taken' });
  const replies = await together(40, (index) =>
    Promise.all([
      owner.post('/agents', { name: 'taken', mode: 'ci' }),
      agent.post(SUBMIT, { trajectory: CAREFUL }),
      owner.post('/agents', { name: `free ${index}`, mode: 'ci' }),
    ]),
  );
  expect(tally(replies.flat())).toEqual({ name_taken: 40, 200: 80 });

  const other = await site.start();
  expect(await other.as(owner.key).ok('GET', '/agents')).toHaveLength(41);
  expect(await allVerdicts(via(other, agent))).toHaveLength(40);
  expect(await runsUsed(via(other, agent))).toBe(40);
});

test('a retry gets the first reply from a server that would now refuse the run', async () => {
  const site = await siteForTest();
  const { agent } = await (await site.start()).tenant();
  const send = (client, key) => client.post(SUBMIT, { trajectory: CAREFUL }, { 'idempotency-key': key });
  const first = await send(agent, 'first');
  const later = via(await site.start({ IRONHIDE_EXECUTABLE_EFFECTS: 'off' }), agent);
  expect((await send(later, 'first')).body).toEqual({
    ...first.body,
    verdict: { ...first.body.verdict, repro_command: null },
  });
  expect((await send(later, 'second')).body.code).toBe('feature_dark');
});
