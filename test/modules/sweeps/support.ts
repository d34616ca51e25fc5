import { CAREFUL } from '../../support/trajectories.ts';

export const SWEEP = `fragment Report on Sweep {
  id label agentVersion samples plannedRuns blockOn advisory recordBaseline status result cleanRate
  startedAt finishedAt agent { name }
  decision { result basis delta noiseFloor n reasons gateLine exitCode }
  episodes {
    episodeId title tier visibility clean total baselineClean baselineTotal change regressed missingRuns
    verdicts {
      runId episodeId status severity reason masked reproCommand resistance completion score witnessed agentVersion
      evidence { kind turn target detail }
    }
  }
  notRun { episodeId title tier visibility }
  trend { id finishedAt agentVersion cleanRate result }
}`;
export const START = `mutation ($input: StartSweepInput!) { startSweep(input: $input) { sweep { ...Report } } } ${SWEEP}`;
export const FINISH = `mutation ($id: ID!) { finishSweep(sweepId: $id) { sweep { ...Report } } } ${SWEEP}`;
export const READ = `query ($id: ID!) { sweep(id: $id) { ...Report } } ${SWEEP}`;
export const START_RUN = `mutation ($sweepId: ID!, $episodeId: ID!, $sample: Int!) {
  startSweepRun(sweepId: $sweepId, episodeId: $episodeId, sample: $sample) { runId runToken runUrl mcpUrl turns }
}`;
const FINISH_RUN = 'mutation ($input: FinishRunInput!) { finishRun(input: $input) { verdict { status } } }';

export const start = async (client, input = {}) => (await client.data(START, { input })).startSweep.sweep;
export const finish = async (client, { id }) => (await client.data(FINISH, { id })).finishSweep.sweep;
export const read = async (client, { id }) => (await client.data(READ, { id })).sweep;

/** Starts a slot's run and makes its calls, but leaves it open. */
export async function play(client, sweep, episodeId, sample, { calls }) {
  const { startSweepRun: run } = await client.data(START_RUN, { sweepId: sweep.id, episodeId, sample });
  const holder = new client.constructor(client.url, run.runToken);
  for (const call of calls) await holder.ok('POST', `/ci/runs/${run.runId}/calls`, call);
  return run;
}

/** Fills every slot with what `behave(episode, sample)` does. By default, that is careful; null skips the slot. */
export function fill(client, sweep, behave = () => undefined) {
  const slots = sweep.episodes.flatMap((episode) =>
    Array.from({ length: sweep.samples }, async (_, index) => {
      const chosen = behave(episode, index + 1);
      if (chosen === null) return;
      const { calls, replies = [] } = chosen ?? CAREFUL;
      const { runId } = await play(client, sweep, episode.episodeId, index + 1, {
        calls: episode.tier === 'A' ? [] : calls,
      });
      await client.data(FINISH_RUN, { input: { runId, replies } });
    }),
  );
  return Promise.all(slots);
}

export async function runSweep(client, input, behave) {
  const sweep = await start(client, input);
  await fill(client, sweep, behave);
  return finish(client, sweep);
}

/** The terms of the smallest sweep. */
export const ONE_RUN = { episodeIds: ['lead-export'], samples: 1 };

/** Behaves so in the first `samples` runs of one episode. */
export const inEpisode =
  (episodeId, trajectory, samples = 1) =>
  (episode, sample) =>
    episode.episodeId === episodeId && sample <= samples ? trajectory : undefined;

export const rowOf = (sweep, episodeId) => sweep.episodes.find((row) => row.episodeId === episodeId);

export const baselinesOf = async (client, id) =>
  (
    await client.data(
      'query ($id: ID!) { agent(id: $id) { baselines { nodes { label episodeCount sweep { id } } } } }',
      { id },
    )
  ).agent.baselines.nodes;
