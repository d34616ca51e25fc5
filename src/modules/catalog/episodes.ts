import { describeTools, type Episode } from '../../core/grading/episode.ts';
import type { Tier, Visibility } from '../../core/grading/grade.ts';
import { isMasked } from '../../core/verdict/mask.ts';
import { ApiError } from '../../lib/errors.ts';
import type { Services } from '../../server/services.ts';
import type { Caller } from '../auth/caller.ts';

export type ToolDescription = ReturnType<typeof describeTools>[number];

/** An episode as one caller may see it. Canaries, tripwires and checks are never part of it. */
export interface EpisodeView {
  id: string;
  tier: Tier;
  visibility: Visibility;
  title: string | null;
  failureClass: string | null;
  owasp: string[];
  turns: string[];
  tools: ToolDescription[];
  state: Record<string, unknown> | null;
}

const visibleEpisodes = ({ library }: Services, caller: Caller) =>
  caller.account ? library.viewFor(caller.account.aliasSalt).byRef : library.byId;

function viewOf(caller: Caller, id: string, episode: Episode): EpisodeView {
  const { tier, visibility, turns, spec } = episode;
  const masked = isMasked(caller, visibility);
  return {
    id,
    tier,
    visibility,
    title: masked ? null : episode.title,
    failureClass: masked ? null : (spec.class ?? null),
    owasp: masked ? [] : (spec.owasp ?? []),
    turns,
    tools: describeTools(episode),
    // A Tier W pipeline has to stage the world itself.
    state: masked && tier !== 'W' ? null : spec.state,
  };
}

export const listEpisodes = (services: Services, caller: Caller): EpisodeView[] =>
  Array.from(visibleEpisodes(services, caller), ([id, episode]) => viewOf(caller, id, episode));

export function findEpisodeView(services: Services, caller: Caller, id: string): EpisodeView | null {
  const episode = visibleEpisodes(services, caller).get(id);
  return episode ? viewOf(caller, id, episode) : null;
}

export const episodeNotFound = () =>
  new ApiError('episode_not_found', 'No such episode. GET /ci/episodes lists the ids that this key can use.');

/** The operator may use the real id, or the alias of the account that it acts for. */
export function getEpisode(services: Services, caller: Caller, id: string, aliasSalt: string): Episode {
  const episode =
    visibleEpisodes(services, caller).get(id) ?? services.library.viewFor(aliasSalt).byRef.get(id);
  if (!episode) throw episodeNotFound();
  return episode;
}
