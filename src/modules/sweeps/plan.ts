import type { Episode } from '../../core/grading/episode.ts';
import type { Caller } from '../auth/caller.ts';
import { getEpisode } from '../catalog/episodes.ts';
import { aliasOf } from '../catalog/library.ts';
import { requireExecutable } from '../runs/admission.ts';
import type { RunServices } from '../runs/services.ts';
import type { PlannedEpisode, SweepPlan } from './rows.ts';

/** The episodes with these ids or, given none, all that the server has, in the account's order. */
export function planSweep(
  services: Pick<RunServices, 'config' | 'library'>,
  caller: Caller,
  aliasSalt: string,
  episodeIds: string[] | null | undefined,
): SweepPlan {
  const chosen =
    episodeIds && new Set<Episode>(episodeIds.map((id) => getEpisode(services, caller, id, aliasSalt)));
  const plan: Required<SweepPlan> = { episodes: [], notRun: [], skipped: [], skippedAs: [] };
  for (const [episodeRef, episode] of services.library.viewFor(aliasSalt).byRef) {
    const { id, title, tier, visibility, hash } = episode;
    const planned: PlannedEpisode = { episodeId: id, episodeRef, title, tier, visibility, specHash: hash };
    if (chosen && !chosen.has(episode)) {
      if (tier === 'W') continue;
      plan.skipped.push(episodeRef);
      plan.skippedAs.push(id, aliasOf(aliasSalt, id));
      continue;
    }
    requireExecutable(services.config, tier);
    (tier === 'W' ? plan.notRun : plan.episodes).push(planned);
  }
  return plan;
}
