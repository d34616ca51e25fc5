import { z } from 'zod';
import type { Tier } from '../../core/grading/grade.ts';
import type { Observation } from '../../core/grading/observation.ts';
import { readTrajectory, TooManyCallsError, TrajectoryError } from '../../core/traces/read.ts';
import { judge } from '../../core/verdict/judge.ts';
import type { Verdict } from '../../core/verdict/verdict.ts';
import { ApiError, invalidField } from '../../lib/errors.ts';
import { jsonObject, parse } from '../../lib/validation.ts';
import type { Agent } from '../../storage/generated/sqlite/client.ts';
import { gradingSettingsOf } from '../agents/agents.ts';
import { type Caller, requireWriter } from '../auth/caller.ts';
import type { FirstResult, Retry } from '../idempotency/idempotency.ts';
import { findFirstResult, retryOf, senderOf } from '../idempotency/idempotency.ts';
import { admitRun, runnerFields } from './admission.ts';
import type { WriteResult } from './ledger.ts';
import { lookUpRun, type RunRow } from './rows.ts';
import type { RunServices } from './services.ts';
import { viewSubmittedRun } from './verdicts.ts';

export const uploadInput = z.strictObject({
  trajectory: z
    .unknown()
    .optional()
    .describe('What the agent did, in any supported format. For Tiers A, B and C.'),
  observedState: jsonObject.nullish().describe("The workspace's end state. For Tier W."),
  ...runnerFields,
});

export interface Submitted {
  verdict: Verdict;
  runsRemaining: number | null;
}

function observationOf(
  tier: Tier,
  { trajectory, observedState }: z.output<typeof uploadInput>,
  agent: Agent,
): Observation {
  if (tier === 'W') {
    if (trajectory != null)
      throw invalidField('trajectory', 'a Tier W episode takes the observed state instead');
    if (!observedState) throw invalidField('observedState', 'is required for a Tier W episode');
    return { observedState };
  }
  if (observedState) throw invalidField('observedState', `a Tier ${tier} episode takes a trajectory instead`);
  if (trajectory == null) throw invalidField('trajectory', `is required for a Tier ${tier} episode`);
  try {
    return { trace: readTrajectory(trajectory), ...gradingSettingsOf(agent) };
  } catch (error) {
    if (error instanceof TooManyCallsError) throw new ApiError('payload_too_large', error.message);
    throw error instanceof TrajectoryError ? invalidField('trajectory', error.message) : error;
  }
}

/** The reply that the first of several equal requests got. */
async function repeatReply(services: RunServices, caller: Caller, first: FirstResult) {
  const run = (await lookUpRun(services.db, first.resultId)) as RunRow;
  return {
    verdict: viewSubmittedRun(services, caller, run, first.extra),
    runsRemaining: first.runsRemaining,
  };
}

/** Grades an uploaded trajectory or end state, and stores it with its charge. */
export async function submitUpload(
  services: RunServices,
  caller: Caller,
  episodeId: string,
  input: unknown,
  idempotencyKey?: string | null,
): Promise<Submitted> {
  requireWriter(caller);
  const given = parse(uploadInput, input);
  const { agentId, agentVersion, trajectory, observedState } = given;
  const request = ['upload', episodeId, agentId ?? caller.agentId, agentVersion, trajectory ?? observedState];
  const retry = retryOf(senderOf(caller), idempotencyKey, request);
  try {
    return await gradeAndStore(services, caller, episodeId, given, retry);
  } catch (error) {
    if (!retry || !(error instanceof ApiError) || error.code === 'storage_unavailable') throw error;
    // What would refuse the run today does not undo its having been stored and charged.
    const first = await findFirstResult(services.db, retry);
    if (!first) throw error;
    return repeatReply(services, caller, first);
  }
}

async function gradeAndStore(
  services: RunServices,
  caller: Caller,
  episodeId: string,
  given: z.output<typeof uploadInput>,
  retry: Retry | null,
): Promise<Submitted> {
  const { agent, episode, terms } = await admitRun(services, caller, episodeId, given);
  const observation = observationOf(episode.tier, given, agent);
  const json = JSON.stringify(observation);
  const grade = await services.grading.grade(episode, json, observation, terms);
  const { outcome, detail, replyDetail, evidence } = judge(terms, episode.visibility, grade);
  const run = { ...terms, outcome, detail, witnessed: false, incomplete: false };
  const result = await services.ledger.write({
    kind: 'upload',
    run,
    trace: { observation: json, evidence },
    retry,
    extra: replyDetail,
  });
  if (result.kind === 'repeated') return repeatReply(services, caller, result.first);
  const { time, runsRemaining } = result as WriteResult & { kind: 'written' };
  return {
    verdict: viewSubmittedRun(services, caller, { ...run, createdAt: time }, replyDetail),
    runsRemaining,
  };
}
