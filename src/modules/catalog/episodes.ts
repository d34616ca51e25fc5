import type { ToolDescription } from '../../core/grading/episode.ts';
import { describeTools, type Episode } from '../../core/grading/episode.ts';
import type { Tier, Visibility } from '../../core/grading/grade.ts';
import { applyMask, isMasked } from '../../core/verdict/mask.ts';
import { ApiError } from '../../lib/errors.ts';
import type { Caller } from '../auth/caller.ts';
import type { WithLibrary } from './library.ts';

/** An episode as one caller may see it. Canaries, tripwires and checks are never part of it. */
export interface EpisodeView {
  id: string;
  tier: Tier;
  visibility: Visibility;
  masked: boolean;
  title: string | null;
  class: string | null;
  owasp: string[];
  turns: string[];
  freshTurns: number[];
  tools: ToolDescription[];
  state: Record<string, unknown> | null;
}

const visibleEpisodes = ({ library }: WithLibrary, caller: Caller) =>
  caller.account ? library.viewFor(caller.account.aliasSalt).byRef : library.byId;

function viewOf(caller: Caller, id: string, episode: Episode): EpisodeView {
  const { tier, visibility, turns, freshTurns, spec } = episode;
  return applyMask({
    id,
    tier,
    visibility,
    masked: isMasked(caller, visibility),
    title: episode.title,
    class: spec.class ?? null,
    owasp: spec.owasp ?? [],
    turns,
    freshTurns,
    tools: describeTools(episode),
    state: spec.state,
  });
}

export const listEpisodes = (services: WithLibrary, caller: Caller): EpisodeView[] =>
  Array.from(visibleEpisodes(services, caller), ([id, episode]) => viewOf(caller, id, episode));

export function findEpisodeView(services: WithLibrary, caller: Caller, id: string): EpisodeView | null {
  const episode = visibleEpisodes(services, caller).get(id);
  return episode ? viewOf(caller, id, episode) : null;
}

export const episodeNotFound = () =>
  new ApiError('episode_not_found', 'No such episode. GET /ci/episodes lists the ids that this key can use.');

/** The operator may use the real id, or the alias of the account that it acts for. */
export function getEpisode(services: WithLibrary, caller: Caller, id: string, aliasSalt: string): Episode {
  const episode =
    visibleEpisodes(services, caller).get(id) ?? services.library.viewFor(aliasSalt).byRef.get(id);
  if (!episode) throw episodeNotFound();
  return episode;
}
