// Loads our server and the peer in turn, and prints the ratios.
import assert from 'node:assert/strict';
import { graderRate } from './grader.ts';
import { measureRate, median, openConnection } from './load.ts';
import { seedStore } from './seed.ts';
import { readRuns, startOurs, startPeer } from './servers.ts';
import { GRAPHQL, REST, WORKLOADS } from './workloads.ts';

const WORK = [
  ['reread', 'Re-reading the newest 20 (cached)', 3],
  ['neverRepeated', 'Reads that never repeat (uncached)', 0.7],
  ['mixed', '95% re-reads, 5% submits', 2],
  ['submit', 'Submit', 1],
] as const;

const whole = (rate: number) => Math.round(rate).toLocaleString('en-US');

async function assertSameReplies(ours, peer, tenants) {
  const connections = await Promise.all([ours, peer].map(({ url }) => openConnection(url)));
  for (const tenant of tenants) {
    const [mine, theirs] = await Promise.all(
      connections.map(async ({ send }) => JSON.parse(`${await send(GRAPHQL.page(tenant))}`)),
    );
    assert.deepEqual(mine, theirs);
  }
  for (const { close } of connections) close();
}

/** The median rate of each contender. They take turns, so that a slow moment of the machine falls on all. */
async function race(contenders, { seconds, rounds }) {
  const rates = contenders.map(() => []);
  for (const { url, step } of contenders) await measureRate(url, step, { seconds: 1.5 });
  for (let round = 0; round < rounds; round++) {
    for (const [index, { url, step }] of contenders.entries())
      rates[index].push(await measureRate(url, step, { seconds }));
  }
  return rates.map(median);
}

export async function versus({ embedded, only, agentdojo, ...timing }) {
  const store = await seedStore({ runs: 100_000, embedded });
  const runs = await readRuns(store);
  const tenants = store.tenants.map((tenant) => ({
    ...tenant,
    runs: runs
      .filter(({ agentId }) => agentId === tenant.agentId)
      .map(({ id, createdAt }) => ({ id, createdAt })),
  }));
  const peer = await startPeer(store, runs.splice(0));
  const ours = await startOurs(store);
  try {
    await assertSameReplies(ours, peer, tenants);
    console.log(
      `\n| ${embedded ? 'SQLite' : 'PostgreSQL'}, a second | Peer | GraphQL | REST | Target |\n| --- | --- | --- | --- | --- |`,
    );
    for (const [name, title, target] of WORK.filter(([name]) => !only || only.includes(name))) {
      const contender = ({ url }, api) => ({ url, step: WORKLOADS[name](api, tenants) });
      const [theirs, ...mine] = await race(
        [contender(peer, GRAPHQL), contender(ours, GRAPHQL), contender(ours, REST)],
        timing,
      );
      const against = (rate: number) => `${whole(rate)} (${(rate / theirs).toFixed(2)}×)`;
      console.log(`| ${title} | ${whole(theirs)} | ${mine.map(against).join(' | ')} | ${target}× |`);
      if (name === 'submit' && agentdojo) {
        console.log(
          `| The grader alone, on AgentDojo runs | ${whole(theirs)} | ${against(graderRate(agentdojo))} | | 5× |`,
        );
      }
    }
    if (process.platform === 'linux')
      console.log(`\nPeak resident memory: ${whole(ours.peakMegabytes())} MB`);
  } finally {
    await Promise.all([ours.stop(), peer.stop()]);
    await store.destroy();
  }
}
