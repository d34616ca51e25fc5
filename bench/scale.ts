// Times every operation on a small store and on a large one, one request at a time and with no cache.
import assert from 'node:assert/strict';
import { schema } from '../src/api/graphql/schema.ts';
import { ROUTES } from '../src/api/rest/routes/index.ts';
import { runSweep } from '../test/modules/sweeps/support.ts';
import { Client } from '../test/support/client.ts';
import { OPERATOR_KEY } from '../test/support/server.ts';
import { heldOutId } from '../test/support/trajectories.ts';
import { timeCommands } from './commands.ts';
import { median, openConnection } from './load.ts';
import { ANALYTICS, PAGE_OF_200, READS, WRITES } from './operations.ts';
import { seedStore } from './seed.ts';
import { startOurs } from './servers.ts';

const WARM_UPS = 10;
const SAMPLES = 41;

export async function openSite(store) {
  const server = await startOurs(store);
  const [{ accountId, agentId, apiKey, ownerKey }] = store.tenants;
  const agent = Object.assign(new Client(server.url, apiKey), { id: agentId });
  const { verdicts } = await agent.data(
    'query ($until: DateTime) { verdicts(first: 1, filter: { until: $until }) { edges { cursor node { runId } } } }',
    { until: new Date(Date.now() - 300 * 86_400_000) },
  );
  return {
    ...server,
    ...(await openConnection(server.url)),
    dir: store.dir,
    env: store.env,
    accountId,
    sweepId: (await runSweep(agent, { samples: 5 })).id,
    agent,
    owner: new Client(server.url, ownerKey),
    operator: new Client(server.url, OPERATOR_KEY),
    alias: await heldOutId(agent),
    runId: verdicts.edges[0].node.runId,
    deepCursor: verdicts.edges[0].cursor,
  };
}

/** The median milliseconds on each site. They take turns. */
async function timeOn(sites, prepare): Promise<number[]> {
  const times = sites.map(() => []);
  for (let sample = -WARM_UPS; sample < SAMPLES; sample++) {
    for (const [index, site] of sites.entries()) {
      const request = await prepare(site);
      const start = performance.now();
      const body = await site.send(request);
      if (sample >= 0) times[index].push(performance.now() - start);
      assert.ok(!body.includes('"errors":[{"message"'), `${body.subarray(0, 500)}`);
    }
  }
  return times.map(median);
}

function untimed(): string[] {
  const timed = Object.keys({ ...READS, ...ANALYTICS, ...WRITES }).map((name) => name.split(':')[0]);
  const fields = [schema.getQueryType(), schema.getMutationType()].flatMap((type) =>
    Object.keys(type.getFields()),
  );
  return [...fields, ...ROUTES.map(({ method, path }) => `${method} ${path}`)].filter(
    (name) => !timed.includes(name),
  );
}

export async function compareSites(sites, { only }) {
  const chosen = (operations) =>
    Object.entries(operations).filter(([name]) => !only || new RegExp(only).test(name));
  const row = (name: string, [small, large]: number[], against: number) =>
    console.log(
      `| \`${name}\` | ${small.toFixed(2)} | ${large.toFixed(2)} | ${(large / against).toFixed(2)}× |`,
    );
  const table = (heading: string) =>
    console.log(`\n| ms | Small | Large | ${heading} |\n| --- | --- | --- | --- |`);

  const [, pageOf200] = await timeOn(sites, READS[PAGE_OF_200]);
  table(`Large, against a page of 200 (${pageOf200.toFixed(2)} ms)`);
  for (const [name, prepare] of chosen(ANALYTICS)) row(name, await timeOn(sites, prepare), pageOf200);
  table('Large, against small');
  for (const [name, prepare] of chosen({ ...READS, ...WRITES })) {
    const times = await timeOn(sites, prepare);
    row(name, times, times[0]);
  }
  for await (const [name, times] of timeCommands(sites, chosen)) row(name, times, times[0]);
  if (untimed().length > 0) console.log(`\nNot timed: ${untimed().join(', ')}`);
  if (process.platform === 'linux')
    console.log(
      `\nPeak resident memory: ${sites.map((site) => Math.round(site.peakMegabytes())).join(' and ')} MB`,
    );
}

export async function scale({ embedded, small, large, only }) {
  console.log(`\n${embedded ? 'SQLite' : 'PostgreSQL'}, ${small} runs against ${large}`);
  const stores = [];
  const sites = [];
  try {
    for (const runs of [small, large]) stores.push(await seedStore({ runs, embedded, skewed: true }));
    for (const store of stores) sites.push(await openSite(store));
    await compareSites(sites, { only });
  } finally {
    for (const site of sites) site.close();
    await Promise.all(sites.map((site) => site.stop()));
    await Promise.all(stores.map((store) => store.destroy()));
  }
}
