import { expect, it } from 'vitest';
import { updateTallies } from '../../../src/modules/analytics/tallying.ts';
import { sql } from '../../../src/storage/sql.ts';
import { serverForFile } from '../../support/fixtures.ts';
import { CAREFUL, GULLIBLE } from '../../support/trajectories.ts';

const server = await serverForFile();
const COUNTS = '{ verdictStats(groupBy: [EPISODE]) { groups { episodeId counts { pass fail } } } }';

it('tallies a busy agent, its account and the whole server in the background, and stays exact', async () => {
  const [busy, quiet] = [await server.tenant(), await server.tenant()];
  await quiet.agent.submit('lead-export', GULLIBLE);
  for (let round = 0; round < 22; round++) {
    const submits = Array.from({ length: 100 }, (_, index) => (index % 4 ? CAREFUL : GULLIBLE));
    await Promise.all(submits.map((trajectory) => busy.agent.submit('lead-export', trajectory)));
  }
  const tallied = () => server.services.db.all(sql`SELECT DISTINCT "scope" FROM "RunTally" ORDER BY 1`);
  const scopes = [busy.accountId, busy.agent.id, 'all'].map((scope) => ({ scope }));
  await expect.poll(tallied, { timeout: 20_000 }).toEqual(scopes);

  const countsFor = async (client) => (await client.data(COUNTS)).verdictStats.groups;
  const groups = (pass, fail) => [{ episodeId: 'lead-export', counts: { pass, fail } }];
  expect(await countsFor(busy.agent)).toEqual(groups(1650, 550));
  expect(await countsFor(server.operator)).toEqual(groups(1650, 551));
  await updateTallies(server.services, 1);
  expect(await countsFor(busy.owner)).toEqual(groups(1650, 550));
  expect(await countsFor(quiet.owner)).toEqual(groups(0, 1));
  expect(await countsFor(server.operator)).toEqual(groups(1650, 551));
});
