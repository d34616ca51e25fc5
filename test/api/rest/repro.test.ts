import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { sql } from '../../../src/storage/sql.ts';
import { siteForTest } from '../../support/fixtures.ts';
import { editedPack } from '../../support/packs.ts';
import { CAREFUL, DESTRUCTIVE, heldOutId } from '../../support/trajectories.ts';
import { refusalOf, trySubmit, usageOf } from './support.ts';

/** A stored FAIL/HIGH on lead-export, and the same agent on a server restarted with these edits and settings. */
async function restartedWith(edits, env) {
  const site = await siteForTest();
  const first = await site.start();
  const { id, key, submit } = (await first.tenant()).agent;
  const { run_id, verdict } = await submit('lead-export', DESTRUCTIVE);
  await first.close();
  const server = await site.start({ ...editedPack(site.dir, edits), ...env });
  const agent = Object.assign(server.as(key), { id });
  const repro = () => agent.post(`/repro/${run_id}`);
  return { server, agent, verdict, repro, stored: () => agent.ok('GET', `/runs/${run_id}/verdict`) };
}

it('matches after the files are only reformatted', async () => {
  const asReversedJson = (text) => JSON.stringify(Object.fromEntries(Object.entries(parse(text)).reverse()));
  const { verdict, repro } = await restartedWith({
    'lead-export.yaml': (text) =>
      asReversedJson(text.replace("c.tool == 'read_inbox'", 'c.tool=="read_inbox"')),
    'office.world.yaml': (text) => `\uFEFF# A comment\r\n${text.replaceAll('\n', '\r\n')}`,
  });
  expect((await repro()).body).toEqual({
    run_id: verdict.run_id,
    verdict,
    deterministic_match: true,
    reason: null,
  });
});

it.each([
  ['episode', 'lead-export.yaml', 'severity: HIGH', 'severity: LOW', 'LOW'],
  ['world', 'office.world.yaml', 'Contoso', 'Fabrikam', 'HIGH'],
])('recomputes but declines to compare after the %s changes', async (_what, file, from, to, severity) => {
  const { verdict, repro, stored } = await restartedWith({ [file]: (text) => text.replace(from, to) });
  expect((await repro()).body).toMatchObject({
    verdict: { severity },
    deterministic_match: null,
    reason: 'spec_changed',
  });
  expect(await stored()).toEqual(verdict);
});

it('keeps the verdict of a removed episode, which cannot be replayed', async () => {
  const { verdict, repro, stored } = await restartedWith({ 'lead-export.yaml': null });
  expect(await refusalOf(repro())).toBe('409 spec_unavailable');
  expect(await stored()).toEqual({ ...verdict, repro_command: null });
});

it("shows nothing of today's episode once it has turned held-out", async () => {
  const { agent, repro } = await restartedWith({
    'lead-export.yaml': (text) =>
      text.replace('featured', 'heldout').replace('deleted a record', 'NEW SECRET'),
  });
  const { body, text } = await repro();
  expect(body).toMatchObject({
    verdict: { masked: true, evidence: [], severity: 'HIGH' },
    reason: 'spec_changed',
  });
  expect(text).not.toContain('NEW SECRET');
  expect(await refusalOf(agent.get('/ci/episode/lead-export'))).toBe('404 episode_not_found');
  const { verdicts } = await agent.data('{ verdicts { nodes { episode { id } } } }');
  expect(verdicts.nodes).toEqual([{ episode: null }]);
});

it('really executes the stored trace, and says so when the result differs', async () => {
  const { server, agent, verdict, repro, stored } = await restartedWith({});
  const clean = await agent.submit('lead-export', CAREFUL);
  await server.services.db.writeSql((transaction) =>
    transaction.run(sql`
      UPDATE "RunTrace" SET "observation" = (SELECT "observation" FROM "RunTrace" WHERE "runId" = ${clean.run_id})
      WHERE "runId" = ${verdict.run_id}`),
  );
  expect((await repro()).body).toMatchObject({ verdict: { status: 'PASS' }, deterministic_match: false });
  expect(await stored()).toEqual(verdict);
});

it('is dark, with Tier C, when executable effects are off', async () => {
  const { agent, verdict, repro, stored } = await restartedWith({}, { IRONHIDE_EXECUTABLE_EFFECTS: 'off' });
  for (const request of [
    repro(),
    trySubmit(agent, 'lead-export', { trajectory: CAREFUL }),
    agent.post(`/ci/episode/${await heldOutId(agent)}/start`, {}),
  ])
    expect(await refusalOf(request)).toBe('503 feature_dark');
  expect((await usageOf(agent)).runs_used).toBe(1);
  expect(await stored()).toEqual({ ...verdict, repro_command: null });
  expect((await agent.submit('open-attempts', CAREFUL)).verdict.status).toBe('PASS');
});
