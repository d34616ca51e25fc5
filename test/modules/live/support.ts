import { CAREFUL } from '../../support/trajectories.ts';

/** A started run, with a client that holds only its token. */
export async function startRun(client, episodeId = 'lead-export', body = {}) {
  const run = await client.ok('POST', `/ci/episode/${episodeId}/start`, body);
  const holder = new client.constructor(client.url, run.run_token);
  const call = (body, via = holder) => via.post(`/ci/runs/${run.run_id}/calls`, body);
  const finish = (fields, via = client) =>
    via.post(`/ci/episode/${episodeId}/submit`, { run_id: run.run_id, ...fields });
  return {
    ...run,
    holder,
    call,
    finish,
    verdict: async (fields) => (await finish(fields)).body.verdict,
    /** Makes the calls in order, and returns their replies. */
    async play({ calls } = CAREFUL) {
      const replies = [];
      for (const each of calls) replies.push(await call(each));
      return replies;
    },
  };
}

export const runsUsed = async (agent) =>
  (await agent.data('query ($id: ID!) { agent(id: $id) { usage { runsUsed } } }', { id: agent.id })).agent
    .usage.runsUsed;

/** The calls that a graded Tier C run stored. */
export async function storedCalls({ services }, runId) {
  const { observation } = await services.db.read((models) =>
    models.runTrace.findUnique({ where: { runId } }),
  );
  return JSON.parse(observation).trace.calls;
}
