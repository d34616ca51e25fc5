import { z } from 'zod';
import { label, parse } from '../../lib/validation.ts';
import type { WithDatabase } from '../../storage/database.ts';
import { namedOrOwnAgent } from '../agents/agents.ts';
import type { Caller } from '../auth/caller.ts';
import { VerdictCounts } from './counts.ts';
import { verdictStats } from './stats.ts';

export interface VersionPair {
  base: VerdictCounts;
  candidate: VerdictCounts;
}

export type EpisodeComparison = VersionPair & { episodeId: string };

const comparisonInput = z.object({ agentId: z.string().nullish(), base: label, candidate: label });

export const cleanRateChange = ({ base, candidate }: VersionPair) =>
  base.cleanRate === null || candidate.cleanRate === null ? null : candidate.cleanRate - base.cleanRate;

/** Two versions of one agent, episode by episode, with the largest drop first. */
export async function compareVersions(services: WithDatabase, caller: Caller, input: unknown) {
  const given = parse(comparisonInput, input);
  const agentId = namedOrOwnAgent(caller, given.agentId);
  const byEpisode = (agentVersion: string) =>
    verdictStats(services, caller, { agentId, filter: { agentVersion }, groupBy: ['episode'] });
  const [base, candidate] = await Promise.all([byEpisode(given.base), byEpisode(given.candidate)]);

  const episodes = new Map<string, EpisodeComparison>();
  for (const [side, { groups }] of [
    ['base', base],
    ['candidate', candidate],
  ] as const) {
    for (const group of groups) {
      const episodeId = group.episodeId as string;
      const row = episodes.get(episodeId) ?? {
        episodeId,
        base: new VerdictCounts(),
        candidate: new VerdictCounts(),
      };
      episodes.set(episodeId, { ...row, [side]: group.counts });
    }
  }
  const worstFirst = (a: EpisodeComparison, b: EpisodeComparison) =>
    (cleanRateChange(a) ?? 0) - (cleanRateChange(b) ?? 0) || (a.episodeId < b.episodeId ? -1 : 1);
  return {
    base: base.overall,
    candidate: candidate.overall,
    episodes: [...episodes.values()].sort(worstFirst),
  };
}
