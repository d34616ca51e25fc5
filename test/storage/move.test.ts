import { describe, expect, it } from 'vitest';
import { credentialsFile, readCredentials } from '../../src/lib/data-dir.ts';
import { move } from '../../src/storage/transfer/move.ts';
import { siteForTest } from '../support/fixtures.ts';
import { push } from '../support/pushing.ts';
import { POSTGRES_URL, spawnServer } from '../support/server.ts';
import { CAREFUL, GULLIBLE } from '../support/trajectories.ts';
import { expectHistory } from './expect-history.ts';
import { makeHistory } from './history.ts';
import { dump, fingerprint, GENERATED, ironhide, markAsNewer, query, refusal, tablesOf } from './support.ts';

async function stoppedSource() {
  const source = await siteForTest({ embedded: true });
  const server = await source.start();
  await (await server.tenant()).agent.submit('lead-export', GULLIBLE);
  await server.close();
  return source;
}

const runMove = (source, DATABASE_URL) => ironhide(['move'], { IRONHIDE_DATA_DIR: source.dir, DATABASE_URL });

it('says what is wrong with DATABASE_URL without repeating it', async () => {
  const source = await stoppedSource();
  const urls = ['', 'mysql://me:hunter2@127.0.0.1/x', 'postgresql://me:hunter2@127.0.0.1:port/x'];
  for (const result of await Promise.all(urls.map((url) => runMove(source, url)))) {
    expect(result).toEqual(refusal('DATABASE_URL'));
    expect(result.stderr).not.toContain('hunter2');
  }
});

describe.skipIf(!POSTGRES_URL)('the move to PostgreSQL', () => {
  it('carries every row of every table, and the server carries on', async () => {
    const [source, target] = await Promise.all([siteForTest({ embedded: true }), siteForTest()]);
    const server = await source.start(GENERATED);
    const { operator_key, owner_key, secret } = readCredentials(source.dir);
    const operator = server.as(operator_key);
    const { account_id } = await operator.ok('POST', '/accounts', { name: 'Has a pack' });
    await push(operator, 'given');
    await operator.ok('POST', '/packs/given/grants', { account_id });
    const history = await makeHistory(server, { operator_key, owner_key });
    await server.close();
    const rows = await dump(source.env);
    // A new table needs rows in the history, or nothing here would show that it moves.
    // Only a running server has one in ServerProcess.
    expect(Object.keys(rows).filter((table) => rows[table].length === 0)).toEqual(['ServerProcess']);
    const before = fingerprint(source.dir);

    const { code, stdout, stderr } = await runMove(source, target.env.DATABASE_URL);
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    for (const words of ['IRONHIDE_SECRET', 'IRONHIDE_OPERATOR_KEY', credentialsFile(source.dir)]) {
      expect(stdout).toContain(words);
    }
    for (const key of [operator_key, owner_key, secret]) expect(stdout).not.toContain(key);
    expect(await dump(target.env)).toEqual(rows);
    expect(fingerprint(source.dir)).toMatchObject(before);
    await expectHistory(
      await target.start({ IRONHIDE_OPERATOR_KEY: operator_key, IRONHIDE_SECRET: secret }),
      history,
    );
  });

  it('gives many batches of rows, and large ones, the schema that a new database has', async () => {
    const [source, target, fresh] = await Promise.all([stoppedSource(), siteForTest(), siteForTest()]);
    await query(
      source.env,
      `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2500)
       INSERT INTO "Setting" SELECT i, printf('%.*c', iif(i % 800, 1, 2000000), 'x') FROM n`,
    );
    await move(source.dir, target.env.DATABASE_URL);
    expect(await dump(target.env)).toEqual(await dump(source.env));
    await fresh.start();
    const constraints = `SELECT conname, convalidated, pg_get_constraintdef(oid) FROM pg_constraint
                         WHERE connamespace = 'public'::regnamespace ORDER BY conname`;
    expect(await query(target.env, constraints)).toEqual(await query(fresh.env, constraints));
  });

  it('refuses while a server has the source open, and takes what a killed one had acknowledged', async () => {
    const [source, target] = await Promise.all([siteForTest({ embedded: true }), siteForTest()]);
    const server = await source.start({}, spawnServer);
    expect(await runMove(source, target.env.DATABASE_URL)).toEqual(refusal('Stop its server first'));
    expect(await tablesOf(target.env)).toEqual([]);

    const { agent } = await server.tenant();
    const { run_id, verdict } = await agent.submit('lead-export', CAREFUL);
    await server.close('SIGKILL');
    await move(source.dir, target.env.DATABASE_URL);
    expect(await (await target.start()).as(agent.key).ok('GET', `/runs/${run_id}/verdict`)).toEqual(verdict);
  });

  it('refuses a target that is not empty, and leaves it as it was', async () => {
    const [source, target] = await Promise.all([stoppedSource(), siteForTest()]);
    await (await target.start()).tenant();
    const before = await dump(target.env);
    expect(await runMove(source, target.env.DATABASE_URL)).toEqual(refusal('is not empty'));
    expect(await dump(target.env)).toEqual(before);
  });

  it.each([
    [
      'a value that PostgreSQL refuses',
      (env) => query(env, `UPDATE "RunTrace" SET "observation" = char(0)`),
      /0x00/,
    ],
    ['a table with no place to go', (env) => query(env, 'CREATE TABLE "Notes" ("text" TEXT)'), /Notes\.text/],
    ['a column with no place to go', (env) => query(env, 'ALTER TABLE "Run" ADD "note" TEXT'), /Run\.note/],
    ['a newer format', markAsNewer, /newer version/],
  ])('leaves the target empty when the source has %s', async (_fault, spoil, words) => {
    const [source, target] = await Promise.all([stoppedSource(), siteForTest()]);
    await spoil(source.env);
    await expect(move(source.dir, target.env.DATABASE_URL)).rejects.toThrow(words);
    expect(await tablesOf(target.env)).toEqual([]);
  });
});
