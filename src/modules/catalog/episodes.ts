import type { Tier, Visibility } from '../../core/grading/grade.ts';
import type { EpisodeContent } from '../../core/packs/content.ts';
import { isPushed } from '../../core/packs/stored.ts';
import { applyMask, isMasked } from '../../core/verdict/mask.ts';
import { ApiError } from '../../lib/errors.ts';
import type { Caller } from '../auth/caller.ts';
import type { GradingPool } from '../grading/grading-pool.ts';
import type { Library, WithLibrary } from './library.ts';
import type { Holder, PackCatalog } from './pack-catalog.ts';
import { inPack, type ServedEpisode } from './pack-episode.ts';

export interface CatalogServices extends WithLibrary {
  packs: PackCatalog;
  grading: GradingPool;
}

/** An episode as one caller may see it. Canaries, tripwires and checks are never part of it. */
export interface EpisodeView {
  id: string;
  tier: Tier;
  visibility: Visibility;
  masked: boolean;
  title: string | null;
  class: string | null;
  owasp: string[];
  revealsClass: boolean;
  /** For a pushed episode, the size of the fields below, which are loaded when they are read. */
  pushedBytes: number;
  readonly turns: Promise<EpisodeContent['turns']>;
  readonly freshTurns: Promise<EpisodeContent['freshTurns']>;
  readonly tools: Promise<EpisodeContent['tools']>;
  readonly state: Promise<EpisodeContent['state'] | null>;
}

const visibleEpisodes = ({ library }: WithLibrary, caller: Caller) =>
  caller.account ? library.viewFor(caller.account.aliasSalt).byRef : library.byId;

export function classOf(episode: ServedEpisode) {
  const {
    class: kind = null,
    owasp = [],
    reveal_class: reveals,
  } = isPushed(episode) ? episode : episode.spec;
  return { class: kind, owasp, revealsClass: reveals === true };
}

function viewOf(
  { grading }: CatalogServices,
  caller: Caller,
  id: string,
  episode: ServedEpisode,
): EpisodeView {
  const { tier, visibility, title } = episode;
  const masked = isMasked(caller, visibility);
  let loading: Promise<EpisodeContent> | undefined;
  async function load() {
    loading ??= grading.contentOf(episode, { accountId: caller.account?.id ?? '', variant: 0 });
    return applyMask({ ...(await loading), tier, masked });
  }
  return {
    ...applyMask({ id, tier, visibility, masked, title, ...classOf(episode) }),
    pushedBytes: isPushed(episode) ? episode.bytes : 0,
    get turns() {
      return load().then(({ turns }) => turns);
    },
    get freshTurns() {
      return load().then(({ freshTurns }) => freshTurns);
    },
    get tools() {
      return load().then(({ tools }) => tools);
    },
    get state() {
      return load().then(({ state }) => state);
    },
  };
}

/** The server's own episodes, or those of one pack. */
export async function listEpisodes(services: CatalogServices, caller: Caller, pack?: string | null) {
  const episodes: Map<string, ServedEpisode> =
    pack == null ? visibleEpisodes(services, caller) : await services.packs.episodesOf(caller.account, pack);
  return Array.from(episodes, ([id, episode]) => viewOf(services, caller, id, episode));
}

/** A promise only for a pack's episode, which keeps a page of verdicts with their episodes fast. */
export function findEpisodeView(services: CatalogServices, caller: Caller, id: string) {
  const view = (episode: ServedEpisode | undefined) =>
    episode ? viewOf(services, caller, id, episode) : null;
  if (inPack(id)) return services.packs.findEpisode(caller.account, id).then(view);
  return view(visibleEpisodes(services, caller).get(id));
}

export const episodeNotFound = () =>
  new ApiError('episode_not_found', 'No such episode. GET /ci/episodes lists the ids that this key can use.');

/** The episode with this real id, as it is served to the account today. */
export const servedEpisode = async (
  { library, packs }: CatalogServices,
  { accountId, episodeId }: { accountId: string; episodeId: string },
): Promise<ServedEpisode | undefined> =>
  inPack(episodeId) ? packs.findEpisode({ id: accountId }, episodeId) : library.byId.get(episodeId);

/** The operator may use the real id, or the id that the account it acts for knows. */
export async function getEpisode(
  services: CatalogServices,
  caller: Caller,
  episodeId: string,
  account: Required<Holder>,
): Promise<ServedEpisode> {
  const episode =
    (!caller.account && (await servedEpisode(services, { accountId: account.id, episodeId }))) ||
    (inPack(episodeId)
      ? await services.packs.findEpisode(account, episodeId)
      : services.library.viewFor(account.aliasSalt).byRef.get(episodeId));
  if (!episode) throw episodeNotFound();
  return episode;
}

/** Where to send the reader of a held-out failure. `like` is a masked view, so a hidden class leads nowhere. */
export function findSimilarFeatured(
  services: CatalogServices,
  caller: Caller,
  like: Pick<EpisodeView, 'visibility' | 'class'>,
): EpisodeView | null {
  const id = similarFeaturedId(services.library, like);
  return id === null ? null : viewOf(services, caller, id, services.library.byId.get(id) as ServedEpisode);
}

export const similarFeaturedId = (library: Library, like: Pick<EpisodeView, 'visibility' | 'class'>) =>
  (like.visibility === 'heldout' && library.featuredOfClass.get(like.class)) || null;
