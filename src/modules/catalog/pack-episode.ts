import { z } from 'zod';
import type { Episode } from '../../core/grading/episode.ts';
import type { IndexEntry, PushedVersion } from '../../core/packs/stored.ts';

export const packName = z
  .string()
  .regex(
    /^(?!pck_)[A-Za-z0-9][\w.-]{0,49}$/,
    'must be up to 50 letters, digits, dots, dashes and underscores, and start with a letter or digit, but not with pck_',
  );

/** An episode that a pack holds today. Its real id is `<pack id>:<id>`, which no other pack's can be. */
export interface PackEpisode
  extends PushedVersion,
    Pick<Episode, 'id' | 'title' | 'visibility'>,
    Pick<IndexEntry, 'class' | 'owasp' | 'reveal_class' | 'bytes'> {
  /** The id that an account knows: `<pack name>:<id or alias>`. */
  refFor(aliasSalt: string): string;
}

export type ServedEpisode = Episode | PackEpisode;

/** Takes a real id or a ref. A server's own ids have no colon. */
export const inPack = (episodeId: string) => episodeId.includes(':');
