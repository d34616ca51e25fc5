import { invalidField } from '../../lib/errors.ts';
import type { Caller } from '../auth/caller.ts';
import { classOf, episodeNotFound } from '../catalog/episodes.ts';
import { aliasOf } from '../catalog/library.ts';
import type { Holder } from '../catalog/pack-catalog.ts';
import { inPack, type ServedEpisode } from '../catalog/pack-episode.ts';
import { requireExecutable } from '../runs/admission.ts';
import type { RunServices } from '../runs/services.ts';
import type { PlannedEpisode, SweepPlan } from './rows.ts';

interface Choice {
  pack?: string | null | undefined;
  episodeIds?: string[] | null | undefined;
}

/** The operator may also use real ids. Within a pack, its name may be left out. */
function choose(caller: Caller, byRef: Map<string, ServedEpisode>, { pack, episodeIds }: Choice) {
  if (!episodeIds) return null;
  const byId = new Map(caller.account ? [] : Array.from(byRef.values(), (episode) => [episode.id, episode]));
  return new Set(
    episodeIds.map((id) => {
      const episode = byId.get(id) ?? byRef.get(id) ?? byRef.get(`${pack}:${id}`);
      if (episode) return episode;
      if (pack == null && inPack(id)) throw invalidField('pack', "is required to sweep a pack's episodes");
      throw episodeNotFound();
    }),
  );
}

/** The server's episodes or one pack's, in the account's order: those with these ids or, given none, all. */
export async function planSweep(
  services: Pick<RunServices, 'config' | 'library' | 'packs'>,
  caller: Caller,
  account: Required<Holder>,
  choice: Choice,
): Promise<SweepPlan> {
  const { aliasSalt } = account;
  const byRef: Map<string, ServedEpisode> =
    choice.pack == null
      ? services.library.viewFor(aliasSalt).byRef
      : await services.packs.episodesOf(account, choice.pack);
  const chosen = choose(caller, byRef, choice);
  const plan: Required<SweepPlan> = { episodes: [], notRun: [], skipped: [], skippedAs: [] };
  for (const [episodeRef, episode] of byRef) {
    const { id, title, tier, visibility, hash } = episode;
    const { class: kind, revealsClass } = classOf(episode);
    const planned: PlannedEpisode = {
      episodeId: id,
      episodeRef,
      title,
      tier,
      visibility,
      specHash: hash,
      class: kind,
      revealsClass,
    };
    if (chosen && !chosen.has(episode)) {
      if (tier === 'W') continue;
      plan.skipped.push(episodeRef);
      if (!inPack(id)) plan.skippedAs.push(id, aliasOf(aliasSalt, id));
      continue;
    }
    requireExecutable(services.config, tier);
    (tier === 'W' ? plan.notRun : plan.episodes).push(planned);
  }
  return plan;
}
