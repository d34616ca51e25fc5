import fs from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { credentialsFile, databaseFile, readCredentials } from '../../src/lib/data-dir.ts';
import { backUp, restore } from '../../src/storage/transfer/backup.ts';
import { siteForTest } from '../support/fixtures.ts';
import { CAREFUL, GULLIBLE } from '../support/trajectories.ts';
import { expectHistory } from './expect-history.ts';
import { makeHistory } from './history.ts';
import { fingerprint, GENERATED, ironhide, markAsNewer, query, refusal } from './support.ts';

const embedded = () => siteForTest({ embedded: true });
const modeOf = (path) => fs.statSync(path).mode & 0o777;

/** A stopped server with one run, a place for its backup, and an empty data folder. */
async function stoppedSite() {
  const [source, shelf, target] = await Promise.all([embedded(), embedded(), embedded()]);
  const server = await source.start();
  await (await server.tenant()).agent.submit('lead-export', GULLIBLE);
  await server.close();
  return { source, shelf, target, backup: join(shelf.dir, 'backup') };
}

it('restores everything that a running server held, secrets included, in private files', async () => {
  const [source, shelf, target] = await Promise.all([embedded(), embedded(), embedded()]);
  const history = await makeHistory(await source.start(GENERATED), readCredentials(source.dir));
  const backup = join(shelf.dir, 'nightly', "it's 1");
  const restored = { IRONHIDE_DATA_DIR: join(target.dir, 'new') };

  const results = [
    await ironhide(['backup', backup], { IRONHIDE_DATA_DIR: source.dir }),
    await ironhide(['restore', backup], restored),
  ];
  const { url: _url, ...secrets } = readCredentials(source.dir);
  for (const { code, stdout, stderr } of results) {
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    expect(stdout).toContain(`runs: ${history.runs.length}`);
    for (const secret of Object.values(secrets)) expect(stdout).not.toContain(secret);
  }
  expect(fs.readdirSync(backup).sort()).toEqual(['SHA256SUMS', 'credentials.json', 'ironhide.db']);
  expect(fs.readdirSync(restored.IRONHIDE_DATA_DIR).sort()).toEqual(['credentials.json', 'ironhide.db']);
  for (const folder of [backup, restored.IRONHIDE_DATA_DIR]) {
    expect(modeOf(folder)).toBe(0o700);
    for (const name of fs.readdirSync(folder)) expect(modeOf(join(folder, name))).toBe(0o600);
    expect(readCredentials(folder)).toEqual(secrets);
  }
  await expectHistory(await target.start({ ...GENERATED, ...restored }), history);
});

it('takes one moment of a server under write load', async () => {
  const [source, target] = await Promise.all([embedded(), embedded()]);
  const { agent } = await (await source.start()).tenant();
  const acknowledged = [];
  const submit = async () => acknowledged.push((await agent.submit('lead-export', CAREFUL)).run_id);
  await Promise.all(Array.from({ length: 20 }, submit));
  let loading = true;
  const load = Array.from({ length: 4 }, async () => {
    while (loading) await submit();
  });
  const before = [...acknowledged];
  const backup = join(source.dir, 'backup');
  const { stdout } = await ironhide(['backup', backup], source.env);
  loading = false;
  await Promise.all(load);
  expect(stdout).toContain('IRONHIDE_SECRET is a setting, so it is not in the backup');

  const total = await restore(backup, target.dir);
  const stored = await query(target.env, 'SELECT "id" FROM "Run" JOIN "RunTrace" ON "runId" = "id"');
  expect(stored.map(({ id }) => id)).toEqual(expect.arrayContaining(before));
  expect(stored).toHaveLength(total);
  const again = (await target.start()).as(agent.key);
  expect(await again.data('{ viewer { agent { runCount } } verdictStats { overall { total } } }')).toEqual({
    viewer: { agent: { runCount: total } },
    verdictStats: { overall: { total } },
  });
  expect(await query(target.env, 'SELECT sum("runsEver") AS charged FROM "Account"')).toEqual([
    { charged: total },
  ]);
});

it('never overwrites a file, a folder or an earlier backup', async () => {
  const { source, backup } = await stoppedSite();
  await backUp(source.dir, backup);
  const before = fingerprint(backup);
  expect(await ironhide(['backup', backup], source.env)).toEqual(refusal('already exists'));
  for (const taken of [source.dir, databaseFile(backup)]) {
    await expect(backUp(source.dir, taken)).rejects.toThrow('already exists');
  }
  expect(fingerprint(backup)).toEqual(before);
});

it('leaves nothing behind when a backup fails', async () => {
  const { source, shelf, target, backup } = await stoppedSite();
  const run = (env, to = backup) => ironhide(['backup', to], env);
  expect(await run(target.env)).toEqual(refusal('There is no database'));
  expect(await run({ ...source.env, DATABASE_URL: 'postgresql://127.0.0.1/x' })).toEqual(refusal('pg_dump'));
  expect(await run(source.env, join(credentialsFile(source.dir), 'x'))).toEqual(refusal('Cannot back up'));

  const [{ rootpage }] = await query(source.env, `SELECT rootpage FROM sqlite_schema WHERE name = 'Run'`);
  const bytes = fs.readFileSync(databaseFile(source.dir));
  fs.writeFileSync(databaseFile(source.dir), bytes.fill(0xff, (rootpage - 1) * 4096, rootpage * 4096));
  expect(await run(source.env)).toEqual(refusal('malformed'));
  expect([fingerprint(shelf.dir), fingerprint(target.dir)]).toEqual([{}, {}]);
});

it("refuses to restore over any of a server's files, a stale log included", async () => {
  const { source, target, backup } = await stoppedSite();
  await backUp(source.dir, backup);
  expect(await ironhide(['restore', backup], source.env)).toEqual(refusal('already holds'));
  for (const name of ['ironhide.db', 'ironhide.db-wal', 'ironhide.db-journal', 'credentials.json']) {
    fs.writeFileSync(join(target.dir, name), 'old');
    const before = fingerprint(target.dir);
    await expect(restore(backup, target.dir)).rejects.toThrow(`already holds ${name}.`);
    expect(fingerprint(target.dir)).toEqual(before);
    fs.rmSync(join(target.dir, name));
  }
  // A new volume is not quite empty.
  fs.mkdirSync(join(target.dir, 'lost+found'));
  expect(await restore(backup, target.dir)).toBe(1);
});

const edit = (change) => (file) => fs.writeFileSync(file, change(fs.readFileSync(file, 'latin1')), 'latin1');

it.each([
  ['a changed verdict', 'ironhide.db', edit((text) => text.replaceAll('FAIL:', 'PASS:')), 'is damaged'],
  ['a database cut short', 'ironhide.db', edit((text) => text.slice(0, 8192)), 'is damaged'],
  ['a changed key', 'credentials.json', edit((text) => text.replace('wk_', 'xk_')), 'is damaged'],
  ['no checksums', 'SHA256SUMS', edit(() => ''), 'is damaged'],
  ['no secrets', 'credentials.json', fs.rmSync, 'credentials.json is missing'],
])('refuses a backup with %s', async (_damage, name, damage, words) => {
  const { source, target, backup } = await stoppedSite();
  await backUp(source.dir, backup);
  damage(join(backup, name));
  await expect(restore(backup, target.dir)).rejects.toThrow(words);
  expect(fingerprint(target.dir)).toEqual({});
});

it("neither backs up nor restores a newer version's database", async () => {
  const { source, target, backup } = await stoppedSite();
  await backUp(source.dir, backup);
  await Promise.all([source.env, { IRONHIDE_DATA_DIR: backup }].map(markAsNewer));
  const sums = Object.entries(fingerprint(backup)).map(([name, hash]) => `${hash}  ${name}\n`);
  fs.writeFileSync(join(backup, 'SHA256SUMS'), sums.join(''));

  await expect(backUp(source.dir, `${backup}-2`)).rejects.toThrow('newer version');
  await expect(restore(backup, target.dir)).rejects.toThrow('newer version');
  expect(fingerprint(target.dir)).toEqual({});
});
