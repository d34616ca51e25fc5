// Times a push of the largest pack and a whole sweep of it, and how long either keeps another request waiting.
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { FinishSweepDocument, StartSweepDocument } from '../src/cli/client/operations.generated.ts';
import { LIMITS } from '../src/lib/limits.ts';
import { play } from '../test/modules/sweeps/support.ts';
import { manyEpisodes, push, READS } from '../test/support/pushing.ts';
import { createStore, spawnServer } from '../test/support/server.ts';

export async function packs({ embedded, samples }) {
  const store = await createStore({ embedded });
  const server = await spawnServer({ ...store.env, IRONHIDE_RATE_LIMIT: 'off' });
  const { owner, agent } = await server.tenant();

  async function timed(name, work) {
    const start = performance.now();
    let [ms, longest] = [0, 0];
    const done = work().finally(() => {
      ms = performance.now() - start;
    });
    while (!ms) {
      const asked = performance.now();
      await server.anonymous.get('/livez');
      longest = Math.max(longest, performance.now() - asked);
      await sleep(5);
    }
    console.log(`${name}: ${ms.toFixed(0)} ms, and another request waited at most ${longest.toFixed(0)} ms`);
    return done;
  }

  async function playOne(id, { episodeId, sample }) {
    const { runId } = await play(agent, { id }, episodeId, sample, READS);
    await agent.ok('POST', `/ci/episode/${episodeId}/submit`, { run_id: runId });
  }

  try {
    console.log(embedded ? 'SQLite' : 'PostgreSQL');
    await timed('push', () => push(owner, 'full', manyEpisodes(LIMITS.packEpisodes)));
    for (const recordBaseline of [true, false]) {
      const input = { pack: 'full', samples, recordBaseline };
      const { startSweep } = await timed('start', () => agent.data(String(StartSweepDocument), { input }));
      const { sweepId, episodes } = startSweep.sweep;
      const slots = episodes.flatMap(({ episodeId }) =>
        Array.from({ length: samples }, (_, index) => ({ episodeId, sample: index + 1 })),
      );
      await timed(`${slots.length} runs`, () => pLimit(4).map(slots, (slot) => playOne(sweepId, slot)));
      const { finishSweep } = await timed('finish', () =>
        agent.data(String(FinishSweepDocument), { sweepId }),
      );
      console.log(finishSweep.sweep.decision.result);
    }
  } finally {
    await server.close();
    await store.destroy();
  }
}
