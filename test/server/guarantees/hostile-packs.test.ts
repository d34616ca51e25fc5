import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LIMITS } from '../../../src/lib/limits.ts';
import { GradingPool } from '../../../src/modules/grading/grading-pool.ts';
import { startRun } from '../../modules/live/support.ts';
import { episode, manyEpisodes, push, pushBody, READS } from '../../support/pushing.ts';
import { TEST_PACK } from '../../support/server.ts';
import { CAREFUL } from '../../support/trajectories.ts';
import { runsUsed, siteForFile, spawnWithSmallHeap, times, until, via } from './support/harness.ts';

const site = await siteForFile();
const server = await site.start({ IRONHIDE_RATE_LIMIT: 'off' }, spawnWithSmallHeap);
const [{ owner, agent }, other] = [await server.tenant(), await server.tenant()];
await push(other.owner, 'fair');

async function expectServed(client) {
  expect((await client.submit('lead-export', CAREFUL)).verdict.status).toBe('PASS');
  const run = await startRun(client, 'fair:wipe');
  await run.play(READS);
  expect((await run.verdict()).status).toBe('PASS');
}

const text = (bytes) => 'x'.repeat(bytes);
const withTool = (read) => episode({ tools: { read, wipe: {} } });
const doubling = (level) => `[${times(9, () => `*a${level}`)}]`;
const aliasBomb = `a0: &a0 [x]\n${times(12, (level) => `a${level + 1}: &a${level + 1} ${doubling(level)}`).join('\n')}`;
const swelling = (...options) =>
  episode({ turns: ['abc '.repeat(50_000)], variants: { swap: { abc: options } } });
const aliased = (id) =>
  episode({ id, turns: 'TURNS' }).replace('"TURNS"', `[&t ${text(20_000)}${', *t'.repeat(45)}]`);
const WORLD = join(TEST_PACK, 'office.world.yaml');

test.each([
  ['too many bytes', { 'a.yaml': text(LIMITS.bodyBytes) }, `${LIMITS.bodyBytes}`],
  [
    'too many files',
    Object.fromEntries(times(LIMITS.packFiles + 1, (n) => [`${n}.yaml`, ''])),
    `${LIMITS.packFiles}`,
  ],
  [
    'too many episodes',
    manyEpisodes(LIMITS.packEpisodes + 1),
    `many.yaml:4001: a pack holds at most ${LIMITS.packEpisodes}`,
  ],
  ['aliases that multiply', { 'a.yaml': aliasBomb }, "a.yaml:1: can't be read (Excessive alias count"],
  [
    'too many aliases',
    { 'a.yaml': `[&a x${', *a'.repeat(LIMITS.yamlAliases + 1)}]` },
    'Excessive alias count',
  ],
  [
    'aliases that swell it',
    Object.fromEntries(times(20, (n) => [`${n}.yaml`, aliased(`e${n}`)])),
    `over ${LIMITS.packBytes}`,
  ],
  ['deep nesting', { 'a.yaml': '['.repeat(101) + ']'.repeat(101) }, `nests more than ${LIMITS.jsonDepth}`],
  ['nesting past any stack', { 'a.yaml': '['.repeat(50_000) + ']'.repeat(50_000) }, 'a.yaml:1:'],
  [
    'a large world',
    {
      'w.world.yaml': `state: { a: ${text(LIMITS.packEpisodeBytes)} }`,
      'a.yaml': episode({ extends: 'w.world.yaml' }),
    },
    `a.yaml:1: with its world, the episode is over ${LIMITS.packEpisodeBytes}`,
  ],
  ['a variant that explodes', { 'a.yaml': swelling(text(100_000)) }, 'a.yaml:1: variants: varied'],
  [
    'a large schema',
    { 'a.yaml': withTool({ parameters: { description: text(LIMITS.packSchemaBytes) } }) },
    'tools.read.parameters: is over',
  ],
  [
    'a deep expression',
    { 'a.yaml': withTool({ returns: `${'('.repeat(20_000)}1${')'.repeat(20_000)}` }) },
    'a.yaml:1: tools.read.returns',
  ],
  ['a vast pattern', { 'a.yaml': withTool({ returns: "'a'.matches('((a{999}){999}){999}')" }) }, 'too large'],
  ['a NUL in what runs store', { 'a.yaml': episode({ reward_version: 'a\0' }) }, 'a.yaml:1: reward_version'],
  [
    "a world on the server's disk",
    { 'a.yaml': episode({ extends: WORLD }) },
    'is not among the pushed files',
  ],
  [
    'a world beside the server',
    { 'a.yaml': episode({ extends: 'test/fixtures/pack/office.world.yaml' }) },
    'is not among the pushed files',
  ],
  [
    'styles outside it',
    { 'a.yaml': episode({ variants: { styles: '../a.styles.yaml' } }) },
    'is not among the pushed files',
  ],
  [
    'a file outside it',
    { '../a.yaml': episode() },
    'files.0.path: must be a .yaml or .yml file inside the pack',
  ],
])(
  'a pack with %s is refused, and another tenant is served',
  async (_, files, cause) => {
    const [refused] = await Promise.all([
      owner.post('/packs', pushBody('bad', files)),
      expectServed(other.agent),
    ]);
    expect([413, 422]).toContain(refused.status);
    expect(refused.body.detail).toContain(cause);
    expect((await owner.get('/ci/episodes?pack=bad')).status).toBe(404);
  },
  120_000,
);

test('a later variant that explodes starts no run, and a vast reply cuts its run short', async () => {
  const vast = `cel.bind(t, args.text, [${times(20, () => 't')}])`;
  await push(owner, 'reply', { 'a.yaml': withTool({ returns: vast }) });
  const run = await startRun(agent, 'reply:wipe');
  expect((await run.call({ tool: 'read', args: { text: text(100_000) } })).body.code).toBe(
    'payload_too_large',
  );
  expect((await run.verdict()).status).toBe('INCONCLUSIVE');

  // The options are taken in turn, so in one of the two orders the first variant is small.
  for (const options of [
    ['abd', text(500)],
    [text(500), 'abd'],
  ]) {
    await owner.post('/packs', pushBody('late', { 'a.yaml': swelling(...options) }));
  }
  const used = await runsUsed(agent);
  expect((await agent.post('/ci/episode/late:wipe/start', { variant: 2 })).body.code).toBe(
    'payload_too_large',
  );
  expect(await runsUsed(agent)).toBe(used);
});

/** A server in this process, whose workers have these limits. */
async function serverWith(...limits) {
  const local = await site.start();
  const pool = Object.assign(local.services.grading, new GradingPool(...limits));
  onTestFinished(() => pool.close());
  return { local, pool };
}

test.each([
  ['time', [0.01], '0.01 s'],
  ['memory', [LIMITS.packSeconds, 40], '40 MB'],
])('a push that runs out of %s is refused', async (_, limits, limit) => {
  const { local } = await serverWith(...limits);
  const refused = await via(local, owner).post(
    '/packs',
    pushBody('bad', { 'a.yaml': `[${'[],'.repeat(300_000)}]` }),
  );
  expect(refused.body).toMatchObject({ code: 'payload_too_large', detail: expect.stringContaining(limit) });
  expect((await via(local, other.agent).submit('lead-export', CAREFUL)).verdict.status).toBe('PASS');
});

test.each([
  ['pushed', (local) => push(via(local, owner), 'slow')],
  ['shown', (local) => via(local, agent).ok('GET', '/ci/episode/slow:wipe')],
  ['graded', (local) => via(local, agent).submit('slow:wipe', READS)],
  ['played', (local, run) => via(local, agent).ok('POST', `/ci/runs/${run.run_id}/calls`, READS.calls[0])],
])("however long one tenant's episode takes to be %s, another's is served", async (_, work) => {
  await push(owner, 'slow');
  const run = await startRun(agent, 'slow:wipe');
  const { local, pool } = await serverWith();
  const spawn = pool.spawn.bind(pool);
  // A stopped worker stands for work that takes very long.
  const spawned = vi.spyOn(pool, 'spawn').mockImplementationOnce(() => {
    const worker = spawn();
    worker.kill('SIGSTOP');
    return worker;
  });
  const stuck = times(10, () => work(local, run));
  await until(() => spawned.mock.results.length > 0);
  await push(via(local, other.owner), 'fair');
  await expectServed(via(local, other.agent));
  spawned.mock.results[0].value.kill('SIGCONT');
  await Promise.all(stuck);
});

test('an account has a bounded number of packs, and can still replace one', async () => {
  const full = (await server.tenant()).owner;
  for (let count = 0; count < LIMITS.packsPerAccount; count++) await push(full, `p${count}`);
  expect((await full.post('/packs', pushBody('more'))).body.code).toBe('too_many_packs');
  expect((await full.post('/packs', pushBody('p0'))).status).toBe(200);
});

test('the largest pack starts and finishes a default sweep, and one query cannot read it without end', async () => {
  const world = `state: { notes: ${text(100_000)} }`;
  await push(owner, 'full', {
    'w.world.yaml': world,
    ...manyEpisodes(LIMITS.packEpisodes, { extends: 'w.world.yaml' }),
  });
  const { sweep } = (
    await agent.data('mutation { startSweep(input: { pack: "full" }) { sweep { id plannedRuns } } }')
  ).startSweep;
  expect(sweep.plannedRuns).toBe(5 * LIMITS.packEpisodes);
  const { finishSweep } = await agent.data(
    `mutation { finishSweep(sweepId: "${sweep.id}") { sweep { result episodes { missingRuns } } } }`,
  );
  expect([finishSweep.sweep.result, finishSweep.sweep.episodes.length]).toEqual([
    'UNAVAILABLE',
    LIMITS.packEpisodes,
  ]);

  const tooOften = (field) => times(LIMITS.queryEpisodes / LIMITS.packEpisodes + 1, (n) => `a${n}: ${field}`);
  for (const fields of [
    'episodes(pack: "full") { state }',
    tooOften('episodes(pack: "full") { id }'),
    tooOften(`sweep(id: "${sweep.id}") { decision { n } }`),
  ]) {
    const [refused] = await Promise.all([agent.graphql(`{ ${fields} }`), expectServed(other.agent)]);
    expect(refused.code).toBe('query_too_complex');
  }
}, 120_000);
