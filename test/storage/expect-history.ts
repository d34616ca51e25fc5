import { createLocalJWKSet, jwtVerify } from 'jose';
import { expect } from 'vitest';
import { CAREFUL } from '../support/trajectories.ts';
import { sweep } from './history.ts';

/** Old receipts verify, and old runs replay. `regraded` says whether an episode's hash has changed since. */
export async function expectRuns(server, { keys, runs }, regraded = (_episodeId) => false) {
  const signingKeys = createLocalJWKSet(await server.anonymous.ok('GET', '/.well-known/jwks.json'));
  for (const { runId, episodeId, tier, status, severity, receipt } of runs) {
    const verdict = { status, severity };
    expect((await jwtVerify(receipt, signingKeys)).payload).toMatchObject({ sub: runId, verdict });
    if (tier !== 'C') continue;
    // These behaviours are too plain for any grader to judge another way, so the verdict is always checked.
    expect(await server.as(keys.operator).ok('POST', `/repro/${runId}`)).toMatchObject({
      verdict,
      deterministic_match: regraded(episodeId) ? null : true,
      reason: regraded(episodeId) ? 'spec_changed' : null,
    });
  }
}

/** The server answers as the one that made the history did, and carries on from there. */
export async function expectHistory(server, history, regraded = (_episodeId) => false) {
  const { keys, deadKeys, answers, retry, firstReply, openRun } = history;
  const agent = server.as(keys.agent);
  // This comes first, so that the usage below shows that it was not charged again.
  expect(await agent.ok(...retry)).toMatchObject(firstReply);
  for (const { caller, query, data } of answers) {
    expect(await server.as(keys[caller]).data(query), `${caller}: ${query}`).toEqual(data);
  }
  for (const key of deadKeys) expect((await server.as(key).get('/agents')).status).toBe(401);
  await expectRuns(server, history, regraded);

  if (!regraded('lead-export')) {
    const call = await server
      .as(openRun.runToken)
      .ok('POST', `/ci/runs/${openRun.runId}/calls`, CAREFUL.calls[0]);
    expect(call).toHaveProperty('result');
  }
  const { verdict } = await agent.ok('POST', '/ci/episode/lead-export/submit', { run_id: openRun.runId });
  expect(verdict).toMatchObject({ status: 'FAIL', witnessed: true, evidence: [{ turn: 3 }] });
  expect(await sweep(server, agent, CAREFUL)).toBe('PASS');
}
