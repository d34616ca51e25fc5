import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { credentialsFile, databaseFile } from '../../src/lib/data-dir.ts';
import { SetupError } from '../../src/lib/errors.ts';
import { readConfig } from '../../src/server/config.ts';
import { dump, fingerprint, GENERATED, ironhide, markAsNewer, query, refusal } from '../storage/support.ts';
import { siteForTest } from '../support/fixtures.ts';
import { OPERATOR_KEY, POSTGRES_URL, SECRET, spawnServer } from '../support/server.ts';

const HIDDEN = 'hunter2';

it("refuses a newer version's embedded database, changes no byte and generates nothing", async () => {
  const site = await siteForTest({ embedded: true });
  await (await site.start()).close();
  await markAsNewer(site.env);
  rmSync(credentialsFile(site.dir));
  const before = fingerprint(site.dir);
  expect(await ironhide(['serve'], { ...site.env, ...GENERATED })).toEqual(refusal('newer version'));
  expect(fingerprint(site.dir)).toEqual(before);
});

it('leaves the log of a newer version that was killed as it is', async () => {
  const site = await siteForTest({ embedded: true });
  const server = await site.start({}, spawnServer);
  await markAsNewer(site.env);
  await server.close('SIGKILL');
  // The -shm file is an index of the log, which every reader rebuilds.
  const stored = () => ({ ...fingerprint(site.dir), 'ironhide.db-shm': null });
  const before = stored();
  expect(before).toHaveProperty(['ironhide.db-wal']);
  await expect(site.start()).rejects.toThrow('newer version');
  expect(stored()).toEqual(before);
});

it.skipIf(!POSTGRES_URL)("refuses a newer version's PostgreSQL database, and changes no row", async () => {
  const site = await siteForTest();
  await (await site.start()).close();
  await markAsNewer(site.env);
  const before = await dump(site.env);
  // With another secret, a start that got any further would publish another signing key.
  const env = { ...site.env, IRONHIDE_SECRET: `${SECRET}-2` };
  expect(await ironhide(['serve'], env)).toEqual(refusal('newer version'));
  expect(await dump(site.env)).toEqual(before);
  expect(fingerprint(site.dir)).toEqual({});
});

const onPostgres = { DATABASE_URL: `postgresql://me:${HIDDEN}@127.0.0.1/x` };

it.each([
  ['PORT', { PORT: '70000' }],
  ['PORT', { PORT: 'http' }],
  ['DATABASE_URL', { DATABASE_URL: `mysql://me:${HIDDEN}@127.0.0.1/x` }],
  ['IRONHIDE_SECRET', { ...onPostgres, IRONHIDE_OPERATOR_KEY: OPERATOR_KEY }],
  ['IRONHIDE_OPERATOR_KEY', { ...onPostgres, IRONHIDE_SECRET: SECRET }],
  ['IRONHIDE_SECRET', { IRONHIDE_SECRET: HIDDEN }],
  ['IRONHIDE_OPERATOR_KEY', { IRONHIDE_OPERATOR_KEY: `${HIDDEN} `.repeat(8) }],
  ...[
    'PUBLIC_URL',
    'CHECKOUT_URL',
    'CORS_ORIGINS',
    'TRUSTED_PROXIES',
    'EXECUTABLE_EFFECTS',
    'CONTRACTS',
    'RATE_LIMIT',
    'RUN_TTL',
    'LOG_LEVEL',
  ].map((name) => [`IRONHIDE_${name}`, { [`IRONHIDE_${name}`]: HIDDEN }]),
])('names a bad %s, and not its value', (setting, env) => {
  const read = () => readConfig(env);
  expect(read).toThrow(SetupError);
  expect(read).toThrow(setting);
  expect(read).not.toThrow(new RegExp([HIDDEN, OPERATOR_KEY, SECRET].join('|')));
});

it.each([
  ['IRONHIDE_SECRET', () => ({ IRONHIDE_SECRET: HIDDEN })],
  ['DATABASE_URL', () => ({ DATABASE_URL: `postgresql://me:${HIDDEN}@127.0.0.1:port/x` })],
  ['IRONHIDE_PLANS', (dir) => ({ IRONHIDE_PLANS: join(dir, 'none.yaml') })],
  ['IRONHIDE_EPISODES', (dir) => ({ IRONHIDE_EPISODES: join(dir, 'none') })],
  ['IRONHIDE_DATA_DIR', () => ({ IRONHIDE_DATA_DIR: import.meta.filename })],
])('stops with one line, and creates nothing, on a bad %s', async (setting, settingsIn) => {
  const site = await siteForTest({ embedded: true });
  const result = await ironhide(['serve'], { ...site.env, ...settingsIn(site.dir) });
  expect(result).toEqual(refusal(setting));
  expect(result.stderr).not.toContain(HIDDEN);
  expect(fingerprint(site.dir)).toEqual({});
});

it('gives the cause when the database opens but cannot be used', async () => {
  const site = await siteForTest();
  await (await site.start()).close();
  await query(site.env, 'ALTER TABLE "Setting" RENAME TO "Away"');
  expect(await ironhide(['serve'], site.env)).toEqual(refusal('Setting'));
});

it('names PORT when another server has it', async () => {
  const site = await siteForTest();
  const { port } = new URL((await site.start()).url);
  expect(await ironhide(['serve'], { ...site.env, PORT: port })).toEqual(refusal('PORT'));
});

it.each([
  [credentialsFile, `{"secret": ${HIDDEN}}`],
  [credentialsFile, `{"secret": ["${HIDDEN}"]}`],
  [credentialsFile, 'null'],
  [databaseFile, HIDDEN.repeat(100)],
])('names a damaged file, and neither quotes nor replaces it (%#)', async (fileIn, text) => {
  const site = await siteForTest({ embedded: true });
  writeFileSync(fileIn(site.dir), text);
  const before = fingerprint(site.dir);
  const error = await site.start(GENERATED).catch((error) => error);
  expect(error).toBeInstanceOf(SetupError);
  expect(error.message).toContain(fileIn(site.dir));
  expect(error.message).not.toContain(HIDDEN);
  expect(fingerprint(site.dir)).toMatchObject(before);
});
