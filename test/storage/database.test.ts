import { expect, it } from 'vitest';
import { sql } from '../../src/storage/sql.ts';
import { serverForFile } from '../support/fixtures.ts';
import { CAREFUL, GULLIBLE } from '../support/trajectories.ts';

const server = await serverForFile();
const { db } = server.services;
const times = (count, make) => Promise.all(Array.from({ length: count }, (_, index) => make(index)));

const insert = (name) => sql`INSERT INTO "Setting" ("name", "value") VALUES (${name}, '')`;
const stored = async (name) => (await db.all(sql`SELECT 1 FROM "Setting" WHERE "name" = ${name}`)).length;

it.each([
  ['a later write fails', async (transaction) => transaction.run(insert('a later write fails'))],
  [
    'the work throws after a read',
    async (transaction) => {
      await transaction.all(sql`SELECT 1`);
      throw new Error('Changed its mind');
    },
  ],
])('stores nothing of a transaction when %s, and loses nothing beside it', async (name, spoil) => {
  const spoilt = db.writeSql((transaction) => {
    transaction.run(insert(name));
    return spoil(transaction);
  });
  const beside = db.writeUnscoped((models) =>
    models.setting.create({ data: { name: `beside ${name}`, value: '' } }),
  );
  await expect(spoilt).rejects.toMatchObject({ code: 'storage_unavailable' });
  await beside;
  expect([await stored(name), await stored(`beside ${name}`)]).toEqual([0, 1]);
});

it('gives each of many simultaneous readers its own page, in order', async () => {
  const readers = await times(20, async (index) => {
    const { agent } = await server.tenant();
    const newestFirst = [];
    for (let run = 0; run < index % 5; run++)
      newestFirst.unshift((await agent.submit('lead-export', CAREFUL)).run_id);
    return { agent, newestFirst, limit: 1 + (index % 3) };
  });
  for (let round = 0; round < 3; round++) {
    const pages = await Promise.all(
      readers.map(({ agent, limit }) =>
        agent.ok('GET', `/agents/${agent.id}/verdicts?limit=${limit}&round=${round}`),
      ),
    );
    expect(pages.map(({ verdicts }) => verdicts.map((verdict) => verdict.run_id))).toEqual(
      readers.map(({ newestFirst, limit }) => newestFirst.slice(0, limit)),
    );
  }
});

it('pages a filter over more agents than a page has rows', async () => {
  const { owner } = await server.tenant();
  const agents = await times(8, () => server.addAgent(owner));
  const newestFirst = [];
  for (const index of [0, 1, 2, 3, 4, 5, 6, 7, 3, 3, 3, 3, 0, 7, 7, 1]) {
    newestFirst.unshift((await agents[index].submit('lead-export', GULLIBLE)).run_id);
    await agents[index].submit('lead-export', CAREFUL);
  }
  const PAGE = `query ($after: String) {
    verdicts(first: 3, after: $after, filter: { status: [FAIL] }) { nodes { runId } pageInfo { hasNextPage endCursor } }
  }`;
  const seen = [];
  for (let pageInfo = { hasNextPage: true }; pageInfo.hasNextPage; ) {
    const { verdicts } = await owner.data(PAGE, { after: pageInfo.endCursor });
    seen.push(...verdicts.nodes.map(({ runId }) => runId));
    pageInfo = verdicts.pageInfo;
  }
  expect(seen).toEqual(newestFirst);
});
