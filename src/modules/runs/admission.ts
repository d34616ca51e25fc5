import { z } from 'zod';
import type { Tier } from '../../core/grading/grade.ts';
import { ApiError } from '../../lib/errors.ts';
import { newId } from '../../lib/ids.ts';
import { label } from '../../lib/validation.ts';
import { type AgentWithSalt, getAgent, namedOrOwnAgent } from '../agents/agents.ts';
import { requireServedContract } from '../agents/contracts.ts';
import { type Caller, requireWriter } from '../auth/caller.ts';
import { getEpisode } from '../catalog/episodes.ts';
import type { RunTerms } from './rows.ts';
import type { RunServices, RunSettings } from './services.ts';

/** The fields that say whose run it is. */
export const runnerFields = {
  agentId: z.string().nullish().describe('Required with an owner or operator key.'),
  agentVersion: label.nullish().describe("Labels this run alone. Default: the agent's version."),
};

export interface Runner {
  agentId?: string | null | undefined;
  agentVersion?: string | null | undefined;
}

export function requireExecutable({ executableEffects }: RunSettings, tier: Tier): void {
  if (tier === 'C' && !executableEffects) throw new ApiError('feature_dark');
}

export async function getReadyAgent(services: RunServices, caller: Caller, agentId: Runner['agentId']) {
  requireWriter(caller);
  const agent = await getAgent(services, caller, namedOrOwnAgent(caller, agentId));
  if (agent.status !== 'verified') {
    throw new ApiError('agent_not_verified', `Verify the agent first: POST /agents/${agent.id}/verify.`);
  }
  requireServedContract(services.config, agent.contractVersion);
  return agent;
}

export const accountOf = ({ accountId, aliasSalt }: AgentWithSalt) => ({ id: accountId, aliasSalt });

/** Checks that this caller may run this episode with this agent, and fixes the new run's terms. */
export async function admitRun(services: RunServices, caller: Caller, episodeId: string, runner: Runner) {
  const agent = await getReadyAgent(services, caller, runner.agentId);
  const episode = await getEpisode(services, caller, episodeId, accountOf(agent));
  requireExecutable(services.config, episode.tier);
  await services.versions.keep(episode);
  const terms: RunTerms = {
    id: newId('run'),
    accountId: agent.accountId,
    agentId: agent.id,
    agentVersion: runner.agentVersion ?? agent.agentVersion,
    episodeId: episode.id,
    episodeRef: services.library.refOf(agent.aliasSalt, episode),
    tier: episode.tier,
    rewardVersion: episode.rewardVersion,
    specHash: episode.hash,
    blockOn: agent.blockOn,
    sweepId: null,
    variant: 0,
  };
  return { agent, episode, terms };
}
