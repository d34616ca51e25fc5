import type { Tier, Visibility } from '../../core/grading/grade.ts';
import { plural } from '../../lib/wording.ts';
import { route } from '../client/api.ts';
import { openApi } from '../client/session.ts';
import { type Format, printJson, say } from '../views/output.ts';
import { printTable } from '../views/table.ts';

interface Summary {
  episode_id: string;
  tier: Tier;
  visibility: Visibility;
  class: string | null;
  title: string | null;
}

export async function listEpisodes({ json, pack }: Format & { pack?: string }): Promise<void> {
  const { episodes } = await openApi().get<{ episodes: Summary[] }>(
    pack ? route`/ci/episodes?pack=${pack}` : '/ci/episodes',
  );
  if (json) return printJson({ episodes });
  const featured = episodes.filter(({ visibility }) => visibility === 'featured');
  const heldOut = episodes.filter(({ visibility }) => visibility !== 'featured');
  printTable(
    ['Episode', 'Tier', 'Visibility', 'Class', 'Title'],
    [...featured, ...heldOut].map((row) => [
      row.episode_id,
      row.tier,
      row.visibility,
      row.class ?? '',
      row.title ?? '',
    ]),
  );
  say('', `${plural(episodes.length, 'episode')}: ${featured.length} featured, ${heldOut.length} held out.`);
}
