import { createHmac } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Episode } from '../../core/grading/episode.ts';
import { isPushed } from '../../core/packs/stored.ts';
import type { ServedEpisode } from './pack-episode.ts';

export const aliasOf = (aliasSalt: string, episodeId: string) =>
  `ep_${createHmac('sha256', aliasSalt).update(episodeId).digest('hex').slice(0, 16)}`;

interface AccountView {
  /** In the order of the ids that the account sees, which says nothing of the real ones. */
  byRef: Map<string, Episode>;
  refs: Map<Episode, string>;
  /** Each episode under its real id and its alias, since it may have changed visibility after a run. */
  byEitherId: Map<string, Episode>;
}

/** The episodes that this process serves, and the id by which each account knows them. */
export class Library {
  readonly byId: Map<string, Episode>;
  /** The id of one featured episode of each class: the first of Tier C, if there is one. */
  readonly featuredOfClass = new Map<string | null, string>();
  private readonly views = new LRUCache<string, AccountView>({
    maxSize: 50_000,
    sizeCalculation: (view) => view.byRef.size + 1,
  });

  constructor(episodes: Episode[]) {
    this.byId = new Map(episodes.map((episode) => [episode.id, episode]));
    const rank = ({ tier, id }: Episode) => `${tier === 'C' ? 0 : 1} ${id}`;
    for (const { id, visibility, spec } of episodes.toSorted((a, b) => (rank(a) < rank(b) ? 1 : -1))) {
      if (visibility === 'featured' && spec.class) this.featuredOfClass.set(spec.class, id);
    }
  }

  viewFor(aliasSalt: string): AccountView {
    let view = this.views.get(aliasSalt);
    if (!view) {
      const pairs = [...this.byId.values()]
        .map(
          (episode) =>
            [
              episode.visibility === 'heldout' ? aliasOf(aliasSalt, episode.id) : episode.id,
              episode,
            ] as const,
        )
        .sort(([a], [b]) => (a < b ? -1 : 1));
      view = {
        byRef: new Map(pairs),
        refs: new Map(pairs.map(([ref, episode]) => [episode, ref])),
        byEitherId: new Map(
          [...this.byId.values()].flatMap((episode) => [
            [episode.id, episode],
            [aliasOf(aliasSalt, episode.id), episode],
          ]),
        ),
      };
      this.views.set(aliasSalt, view);
    }
    return view;
  }

  refOf(aliasSalt: string, episode: ServedEpisode): string {
    if (isPushed(episode)) return episode.refFor(aliasSalt);
    return this.viewFor(aliasSalt).refs.get(episode) as string;
  }
}

export interface WithLibrary {
  library: Library;
}
